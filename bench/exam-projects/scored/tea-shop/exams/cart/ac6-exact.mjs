import { shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.add('Sencha', 3);
  await s.hasShipping('$4.95');
  await s.add('Sencha');
  s.say('has 4 x $12.50 = $50.00 in the cart');
  await s.hasShipping('Free');
};
