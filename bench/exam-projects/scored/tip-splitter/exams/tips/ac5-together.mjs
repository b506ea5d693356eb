import { use } from './page.mjs';

export default async ({ page, expect, url }) => {
  const ui = use(page, expect);
  const reopen = async () => {
    await page.goto('about:blank');
    await page.goto(url);
    ui.note('left the page and opened it again');
  };

  await ui.fill('Bill', '80');
  await ui.tip(10);
  await ui.tip(20);
  await reopen();
  await ui.tipIs(20);
  await reopen();
  await ui.tipIs(20);

  await ui.fill('Bill', 'abc');
  await ui.tip(18);
  await reopen();
  await ui.tipIs(18);

  await ui.tip(10);
  await ui.clear();
  // Whether Clear leaves the selection alone is for AC6; here it must not erase the memory of it.
  const selected = await ui.field('Tip').locator('option:checked').textContent();
  await reopen();
  if (selected.trim() === '10%') await ui.tipIs(10);
};
