import { open } from './page.mjs';

export default async ({ page, expect, url }) => {
  const app = open(page, expect);
  await app.tip('18%');
  await page.goto('about:blank');
  for (const visit of [1, 2]) {
    const tab = await page.context().newPage();
    await tab.goto(url);
    await open(tab, expect).tipIs('18%').catch((error) => {
      throw new Error(`Chose 18%, left, and came back in a new tab (visit ${visit}).\n${error.message}`);
    });
    await tab.close();
  }
  await page.goto(url);
};
