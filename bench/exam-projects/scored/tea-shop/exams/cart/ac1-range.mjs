import { FEATURED, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.hasProducts(FEATURED);
  const prices = ['12.50', '7.50', '104.00', '25.00', '3.99'];
  for (const [i, name] of FEATURED.entries()) {
    s.say(`expects ${name} to show $${prices[i]} and an "Add to cart" button`);
    await expect(s.product(name)).toContainText(new RegExp(`\\$${prices[i].replace('.', '\\.')}(?!\\d)`));
    await expect(s.button(name)).toBeVisible();
  }
};
