import { dollars, use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  // Bills in cents. Their tips fall below, on and above half a cent; many trip floating point.
  const bills = {
    10: [4, 5, 6, 25, 35, 115, 145, 1004, 1005, 1006, 1035, 2115, 4015, 9995],
    15: [3, 10, 30, 150, 190, 410, 670, 1003, 1010, 1999, 3330, 5710, 8190],
    18: [2, 3, 25, 125, 575, 1025, 1036, 1039, 1275, 2525, 6475],
    20: [1, 2, 3, 29, 57, 113, 1002, 1003, 1999, 83332],
  };
  for (const percent of [10, 15, 18, 20]) {
    await ui.tip(percent);
    for (const bill of bills[percent]) {
      const tip = Math.floor((bill * percent + 50) / 100);
      await ui.fill('Bill', dollars(bill));
      ui.note(`with the tip at ${percent}%`);
      await ui.reads('Tip amount', `$${dollars(tip)}`);
      await ui.reads('Total', `$${dollars(bill + tip)}`);
    }
  }
};
