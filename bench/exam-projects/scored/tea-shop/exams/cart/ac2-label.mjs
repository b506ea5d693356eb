import { FEATURED, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  for (const order of [null, 'Price: high to low']) {
    if (order) await s.sort(order);
    s.say('expects Matcha, and no other product, to say "Sold out"');
    await expect(s.product('Matcha')).toContainText('Sold out');
    await expect(s.product('Matcha').getByText('Sold out').first()).toBeVisible();
    for (const name of FEATURED.filter((n) => n !== 'Matcha')) {
      await expect(s.product(name)).not.toContainText('Sold out');
    }
  }
};
