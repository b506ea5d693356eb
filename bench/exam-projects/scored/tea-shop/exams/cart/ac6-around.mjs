import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.figure('Shipping', '$0.00');
  await s.add('Earl Grey');
  await s.figure('Shipping', '$4.95');
  await s.add('Earl Grey', 3);
  await s.add('Strainer', 5); // $49.95
  await s.cart('Earl Grey x 4', 'Strainer x 5');
  await s.figure('Shipping', '$4.95');
  await s.add('Strainer'); // $53.94
  await s.figure('Shipping', 'Free');
};
