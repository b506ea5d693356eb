import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  await ui.alertShown(false);
  for (const bill of ['0', '0.00', '0.01', '0.07', '1.1', '1.15', '19.99', '4.35', '1000']) {
    await ui.fill('Bill', bill);
    await ui.reads('Total', /^\$[\d,]+\.\d\d$/);
    await ui.alertShown(false);
  }

  // A third decimal, typed and then deleted.
  await ui.fill('Bill', '20.40');
  await ui.press('Bill', '1');
  await ui.alertShown(true);
  await ui.allRead('-');
  await ui.press('Bill', 'Backspace');
  await ui.alertShown(false);
  await ui.reads('Total', '$23.46');

  // The other inputs do not correct the bill, but count once it is corrected.
  await ui.fill('Bill', '-80');
  await ui.tip(20);
  await ui.alertShown(true);
  await ui.allRead('-');
  await ui.fill('People', 4);
  await ui.alertShown(true);
  await ui.allRead('-');
  await ui.fill('Bill', '80');
  await ui.alertShown(false);
  await ui.reads('Each pays', '$24.00');

  await ui.fill('Bill', 'abc');
  await ui.alertShown(true);
  await ui.fill('Bill', '');
  await ui.alertShown(false);
  await ui.allRead('$0.00');
};
