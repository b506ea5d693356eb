import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Strainer', 3);
  await s.add('Sencha');
  await s.cart('Strainer x 3', 'Sencha x 1');
  await s.reload();
  await s.cart('Strainer x 3', 'Sencha x 1');
  await s.figure('Subtotal', '$24.47');
  await s.figure('Shipping', '$4.95');
  await s.add('Sencha');
  await s.cart('Strainer x 3', 'Sencha x 2');
  await s.reload();
  await s.cart('Strainer x 3', 'Sencha x 2');
  await s.reload();
  await s.cart('Strainer x 3', 'Sencha x 2');
};
