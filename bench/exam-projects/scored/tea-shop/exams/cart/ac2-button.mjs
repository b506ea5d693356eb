import { FEATURED, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  for (const order of [null, 'Price: low to high']) {
    if (order) await s.sort(order);
    s.say("expects Matcha's button, and no other, to be disabled");
    await expect(s.product('Matcha').getByRole('button')).toBeDisabled();
    for (const name of FEATURED.filter((n) => n !== 'Matcha')) await expect(s.button(name)).toBeEnabled();
  }
};
