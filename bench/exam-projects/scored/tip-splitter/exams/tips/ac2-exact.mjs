import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.tip('10%');
  for (const [bill, people, each] of [
    ['100', 1, '$110.00'],
    ['8', 8, '$1.10'],
    ['12', 3, '$4.40'],
    ['45', 5, '$9.90'],
    ['32.20', 2, '$17.71'],
    ['10.04', 2, '$5.52'], // 11.04 / 2, not 11.044 / 2
  ]) {
    await app.bill(bill);
    await app.people(people);
    await app.reads('Each pays', each);
  }
};
