import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.people(3);
  await app.bill('-5');
  await app.clear();
  await app.holds('Bill', '');
  await app.holds('People', '1');
  await app.allRead('$0.00');
  await app.noAlert();
};
