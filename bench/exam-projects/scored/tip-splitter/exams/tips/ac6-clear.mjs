import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.bill('80');
  await app.people(4);
  await app.reads('Each pays', '$23.00');
  await app.clear();
  await app.holds('Bill', '');
  await app.holds('People', '1');
  await app.allRead('$0.00');
  await app.bill('40');
  await app.reads('Each pays', '$46.00');
};
