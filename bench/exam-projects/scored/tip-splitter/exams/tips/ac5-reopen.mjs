import { use } from './page.mjs';

export default async ({ page, expect, url }) => {
  const ui = use(page, expect);
  await ui.tipIs(15);
  for (const [percent, total] of [[20, '$96.00'], [10, '$88.00'], [18, '$94.40'], [15, '$92.00']]) {
    await ui.tip(percent);
    await page.reload();
    ui.note('reloaded');
    await ui.tipIs(percent);

    // A new tab has neither the old one's form state nor its session storage.
    const tab = await page.context().newPage();
    await tab.goto(url);
    const next = use(tab, expect);
    next.note(`chose ${percent}%, opened the page in a new tab`);
    await next.tipIs(percent);
    await next.fill('Bill', '80');
    await next.reads('Total', total);
    await tab.close();
  }
};
