import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.hasShipping('$0.00');
  await s.add('Strainer');
  await s.hasShipping('$4.95');
  await s.add('Strainer', 4);
  await s.add('Earl Grey', 4); // 19.95 + 30.00 = 49.95
  await s.hasCart('Strainer x 5', 'Earl Grey x 4');
  await s.hasShipping('$4.95');
  await s.add('Strainer'); // 53.94
  await s.hasShipping('Free');
};
