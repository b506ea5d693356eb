import { shop } from './shop.mjs';

export default async ({ page, expect, newPage, url }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.cart('Sencha x 1');
  const second = await newPage();
  await second.goto(url);
  const other = shop(second, expect);
  await s.check('a second visitor has a cart of their own', async () => {
    await other.cart();
    await other.add('Strainer');
    await other.cart('Strainer x 1');
  });
  await s.reload();
  await s.cart('Sencha x 1');
  await s.add('Earl Grey');
  await s.cart('Sencha x 1', 'Earl Grey x 1');
  await s.check("the second visitor's cart is untouched", async () => {
    await other.reload();
    await other.cart('Strainer x 1');
  });
};
