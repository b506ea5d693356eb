import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  const shows = async (tip, total) => {
    await ui.reads('Tip amount', tip);
    await ui.reads('Total', total);
  };
  await shows('$0.00', '$0.00');
  await ui.tipIs(15);

  // Key by key, without leaving the field.
  await ui.press('Bill', '8');
  await shows('$1.20', '$9.20');
  await ui.press('Bill', '0');
  await shows('$12.00', '$92.00');
  await ui.press('Bill', 'Backspace');
  await shows('$1.20', '$9.20');
  await ui.press('Bill', 'Backspace');
  await shows('$0.00', '$0.00');

  await ui.fill('Bill', '80');
  for (const [percent, tip, total] of [
    [10, '$8.00', '$88.00'],
    [18, '$14.40', '$94.40'],
    [20, '$16.00', '$96.00'],
    [15, '$12.00', '$92.00'],
  ]) {
    await ui.tip(percent);
    await shows(tip, total);
  }

  await ui.fill('People', 4);
  await shows('$12.00', '$92.00');
  await ui.tip(20);
  await ui.fill('Bill', '12.5');
  await shows('$2.50', '$15.00');
  await ui.fill('Bill', '0');
  await shows('$0.00', '$0.00');

  // The spec leaves a thousands separator open.
  await ui.fill('Bill', '12345.60');
  await shows(/^\$2,?469\.12$/, /^\$14,?814\.72$/);
};
