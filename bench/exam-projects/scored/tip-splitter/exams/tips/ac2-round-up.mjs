import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  for (const [tip, bill, people, each] of [
    ['15%', '80', 7, '$13.15'], // 92.00 / 7 = 13.1428
    ['15%', '100', 3, '$38.34'], // 115.00 / 3 = 38.3333
    ['10%', '91.10', 20, '$5.02'], // 100.21 / 20 = 5.0105
    ['10%', '0.01', 3, '$0.01'], // 0.01 / 3 = 0.0033
  ]) {
    await app.tip(tip);
    await app.bill(bill);
    await app.people(people);
    await app.reads('Each pays', each);
  }
};
