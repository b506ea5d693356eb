import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  for (const [percent, tip] of [[20, '$16.00'], [10, '$8.00'], [18, '$14.40'], [15, '$12.00']]) {
    await ui.tip(percent);
    await ui.fill('Bill', '50');
    await ui.clear();
    await ui.holds('Bill', '');
    await ui.tipIs(percent);
    await ui.fill('Bill', '80');
    await ui.reads('Tip amount', tip);
  }
};
