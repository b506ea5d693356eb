import { shop } from './shop.mjs';

export default async ({ page, expect, newPage, url }) => {
  const s = shop(page, expect);
  await s.add('Sencha');
  await s.hasCart('Sencha x 1');
  const otherPage = await newPage();
  await otherPage.goto(url);
  const other = shop(otherPage, expect, 'second visitor');
  await other.add('Earl Grey');
  await other.hasCart('Earl Grey x 1');
  await s.reload();
  await s.hasCart('Sencha x 1');
  await other.reload();
  await other.hasCart('Earl Grey x 1');
};
