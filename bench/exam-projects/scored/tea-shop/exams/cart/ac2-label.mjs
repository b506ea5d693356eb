import { IN_STOCK, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  for (const sort of [null, 'Price: high to low', 'Featured']) {
    if (sort) await s.sort(sort);
    await s.check('Matcha says "Sold out"', async () => {
      await expect(s.product('Matcha')).toContainText('Sold out');
      await expect(s.product('Matcha').getByText('Sold out')).toBeVisible();
    });
    for (const name of IN_STOCK) {
      await s.check(`${name} does not say "Sold out"`, () =>
        expect(s.product(name).getByText('Sold out')).toBeHidden());
    }
  }
};
