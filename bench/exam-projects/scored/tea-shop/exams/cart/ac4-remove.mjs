import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.add('Earl Grey', 3);
  await s.add('Strainer', 2);
  await s.remove('Earl Grey');
  await s.hasCart('Sencha x 1', 'Strainer x 2');
  await s.add('Earl Grey');
  await s.hasCart('Sencha x 1', 'Strainer x 2', 'Earl Grey x 1');
  for (const name of ['Sencha', 'Earl Grey', 'Strainer']) await s.remove(name);
  await s.hasCart();
};
