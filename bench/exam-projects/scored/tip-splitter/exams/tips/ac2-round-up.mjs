import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  for (const [bill, percent, people, each] of [
    ['80', 15, 3, '$30.67'], // 92.00 / 3 = 30.666
    ['80', 10, 3, '$29.34'], // 88.00 / 3 = 29.333
    ['80', 15, 7, '$13.15'], // 92.00 / 7 = 13.142
    ['80', 15, 12, '$7.67'], // 92.00 / 12 = 7.666
    ['80', 18, 3, '$31.47'], // 94.40 / 3 = 31.466
    ['10.10', 10, 2, '$5.56'], // 11.11 / 2 = 5.555
    ['9.10', 10, 100, '$0.11'], // 10.01 / 100 = 0.1001
    ['0.05', 20, 20, '$0.01'], // 0.06 / 20 = 0.003
  ]) {
    await ui.fill('Bill', bill);
    await ui.tip(percent);
    await ui.fill('People', people);
    await ui.reads('Each pays', each);
  }
};
