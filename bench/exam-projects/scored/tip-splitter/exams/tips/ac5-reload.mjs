import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  for (const [tip, amount, total] of [
    ['20%', '$20.00', '$120.00'],
    ['10%', '$10.00', '$110.00'],
    ['18%', '$18.00', '$118.00'],
    ['15%', '$15.00', '$115.00'],
  ]) {
    await app.tip(tip);
    await app.reload();
    await app.tipIs(tip);
    await app.bill('100');
    await app.sums(amount, total);
  }
};
