import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.add('Earl Grey');
  await s.remove('Sencha');
  await s.cart('Earl Grey x 1');
  await s.reload();
  await s.cart('Earl Grey x 1');
  await s.remove('Earl Grey');
  await s.cart();
  await s.reload();
  await s.cart();
  // An empty cart might only be still loading, so add to it and look again.
  await s.add('Strainer');
  await s.cart('Strainer x 1');
};
