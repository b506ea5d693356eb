import { FEATURED, shop } from './shop.mjs';

export default async ({ page, expect }) => {
  const s = shop(page, expect);
  for (const order of ['Price: low to high', 'Price: high to low']) {
    await s.sort(order);
    s.say('expects Sencha to have left the first place');
    await expect(page.getByRole('list', { name: 'Products' }).getByRole('listitem').first()).not.toContainText('Sencha');
    await s.sort('Featured');
    await s.hasProducts(FEATURED);
  }
};
