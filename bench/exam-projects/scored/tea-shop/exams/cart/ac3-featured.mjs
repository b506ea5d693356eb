import { FEATURED, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  await s.order(FEATURED);
  for (const sort of ['Price: low to high', 'Price: high to low']) {
    await s.sort(sort);
    await s.check('Sencha is no longer first', () =>
      expect(s.products.first()).not.toContainText('Sencha'));
    await s.sort('Featured');
    await s.order(FEATURED);
  }
};
