import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.hasSubtotal('$0.00');
  await s.add('Sencha');
  await s.hasSubtotal('$12.50');
  await s.add('Sencha');
  await s.hasSubtotal('$25.00');
  await s.add('Strainer', 5);
  await s.hasSubtotal('$44.95');
  await s.add('Earl Grey', 3);
  await s.hasSubtotal('$67.45');
  await s.add('Iron teapot', 2);
  await s.hasSubtotal('$275.45');
};
