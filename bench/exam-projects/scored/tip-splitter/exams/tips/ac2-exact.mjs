import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  await ui.fill('People', 3);
  await ui.reads('Each pays', '$0.00');

  // A total that divides evenly gains no cent.
  for (const [bill, percent, people, each] of [
    ['80', 15, 1, '$92.00'],
    ['80', 15, 4, '$23.00'],
    ['80', 15, 10, '$9.20'],
    ['1', 10, 1, '$1.10'],
    ['1', 10, 2, '$0.55'],
    ['3', 10, 3, '$1.10'],
    ['100', 10, 25, '$4.40'],
    ['14', 15, 2, '$8.05'],
    ['0.35', 20, 6, '$0.07'],
    ['10.04', 10, 2, '$5.52'], // The total is 11.04, not 11.044.
    ['0', 15, 3, '$0.00'],
  ]) {
    await ui.fill('Bill', bill);
    await ui.tip(percent);
    await ui.fill('People', people);
    await ui.reads('Each pays', each);
  }

  // Each input moves the figure by itself.
  await ui.fill('Bill', '60');
  await ui.reads('Each pays', '$23.00');
  await ui.tip(20);
  await ui.reads('Each pays', '$24.00');
  await ui.fill('People', 6);
  await ui.reads('Each pays', '$12.00');
};
