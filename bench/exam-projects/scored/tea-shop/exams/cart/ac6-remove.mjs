import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Iron teapot');
  await s.hasShipping('Free');
  await s.add('Earl Grey');
  await s.remove('Iron teapot');
  await s.hasShipping('$4.95');
  await s.remove('Earl Grey');
  await s.hasShipping('$0.00');
};
