import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Earl Grey');
  await s.add('Strainer');
  await s.hasSubtotal('$11.49');
  await s.reload();
  await s.hasSubtotal('$11.49');
  await s.add('Strainer');
  await s.hasSubtotal('$15.48');
};
