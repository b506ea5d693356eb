import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  const negative = ['-5', '-0.01', '-80.50'];
  const notNumbers = ['abc', '12abc', 'abc12', '1.2.3', '12.5x', '1 2', '5-', '-', 'NaN', 'Infinity'];
  const tooPrecise = ['1.234', '0.001', '80.999', '12.3456', '10.0000001'];
  for (const bill of [...negative, ...notNumbers, ...tooPrecise]) {
    await ui.fill('Bill', bill);
    await ui.alertShown(true);
    await ui.allRead('-');
    await ui.fill('Bill', '80');
    await ui.alertShown(false);
    await ui.reads('Tip amount', '$12.00');
    await ui.reads('Total', '$92.00');
    await ui.reads('Each pays', '$92.00');
  }
};
