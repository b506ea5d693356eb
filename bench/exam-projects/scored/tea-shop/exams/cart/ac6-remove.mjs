import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Iron teapot'); // $104.00
  await s.figure('Shipping', 'Free');
  await s.add('Strainer');
  await s.remove('Iron teapot'); // $3.99
  await s.figure('Shipping', '$4.95');
  await s.remove('Strainer');
  await s.figure('Shipping', '$0.00');
};
