import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.sort('Price: low to high');
  await s.order(['Strainer', 'Earl Grey', 'Sencha', 'Matcha', 'Iron teapot']);
  await s.add('Sencha');
  await s.cart('Sencha x 1');
  await s.order(['Strainer', 'Earl Grey', 'Sencha', 'Matcha', 'Iron teapot']);
};
