import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  for (const [tip, total] of [['20%', '$60.00'], ['10%', '$55.00'], ['18%', '$59.00']]) {
    await app.tip(tip);
    await app.bill('80');
    await app.clear();
    await app.holds('Bill', '');
    await app.tipIs(tip);
    await app.bill('50');
    await app.reads('Total', total);
  }
};
