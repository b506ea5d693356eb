import { IN_STOCK, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  for (const sort of [null, 'Price: high to low', 'Featured']) {
    if (sort) await s.sort(sort);
    await s.check('the button of sold-out Matcha is disabled', () =>
      expect(s.product('Matcha').getByRole('button')).toBeDisabled());
    for (const name of IN_STOCK) {
      await s.check(`the button of ${name} is enabled`, () => expect(s.button(name)).toBeEnabled());
    }
  }
};
