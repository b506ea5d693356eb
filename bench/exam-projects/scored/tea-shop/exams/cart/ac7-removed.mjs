import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.add('Earl Grey');
  await s.remove('Sencha');
  await s.hasCart('Earl Grey x 1');
  await s.reload();
  await s.hasCart('Earl Grey x 1');
  await s.remove('Earl Grey');
  await s.hasCart();
  await s.reload();
  await s.hasCart();
};
