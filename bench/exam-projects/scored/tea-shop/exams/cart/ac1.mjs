import { FEATURED, PRICES, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.order(FEATURED);
  for (const [name, price] of Object.entries(PRICES)) {
    await s.check(`${name} shows ${price} and an "Add to cart" button`, async () => {
      const exact = new RegExp(`${price.replace(/[$.]/g, '\\$&')}(?!\\d)`);
      await expect(s.product(name).getByText(exact)).toBeVisible();
      await expect(s.button(name)).toBeVisible();
    });
  }
};
