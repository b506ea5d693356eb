import { use } from './page.mjs';

export default async ({ page, expect }) => {
  const ui = use(page, expect);
  for (const [bill, people] of [['80', 4], ['12.50', 1], ['', 12], ['80', ''], ['abc', 3], ['-5', 2]]) {
    await ui.fill('Bill', bill);
    await ui.fill('People', people);
    await ui.clear();
    await ui.holds('Bill', '');
    await ui.holds('People', '1');
    await ui.allRead('$0.00');
    await ui.alertShown(false);
  }

  // The next bill is for one person.
  await ui.fill('Bill', '80');
  await ui.reads('Each pays', '$92.00');
};
