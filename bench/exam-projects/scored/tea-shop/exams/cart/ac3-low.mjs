import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.sort('Price: low to high');
  await s.hasProducts(['Strainer', 'Earl Grey', 'Sencha', 'Matcha', 'Iron teapot']);
};
