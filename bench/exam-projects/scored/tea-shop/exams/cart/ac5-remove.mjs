import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.add('Strainer');
  await s.hasSubtotal('$16.49');
  await s.remove('Sencha');
  await s.hasSubtotal('$3.99');
  await s.remove('Strainer');
  await s.hasSubtotal('$0.00');
};
