import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.figure('Subtotal', '$0.00');
  for (const [name, times, subtotal] of [
    ['Strainer', 1, '$3.99'],
    ['Strainer', 2, '$11.97'],
    ['Sencha', 1, '$24.47'],
    ['Earl Grey', 2, '$39.47'],
    ['Iron teapot', 1, '$143.47'],
    ['Strainer', 7, '$171.40'],
    ['Iron teapot', 8, /^\s*\$1,?003\.40\s*$/],
  ]) {
    await s.add(name, times);
    await s.figure('Subtotal', subtotal);
  }
};
