import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha', 3); // $37.50
  await s.cart('Sencha x 3');
  await s.figure('Shipping', '$4.95');
  await s.add('Sencha'); // exactly $50.00
  await s.figure('Shipping', 'Free');
};
