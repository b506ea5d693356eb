import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.sort('Price: high to low');
  await s.hasProducts(['Iron teapot', 'Matcha', 'Sencha', 'Earl Grey', 'Strainer']);
};
