import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.tip('20%');
  for (const [bill, amount, total] of [
    ['12.5', '$2.50', '$15.00'],
    ['0', '$0.00', '$0.00'],
    ['0.01', '$0.00', '$0.01'],
    ['1234.55', '$246.91', /^\$1,?481\.46$/], // the spec leaves the comma open
    ['.50', '$0.10', '$0.60'],
  ]) {
    await app.bill(bill);
    await app.sums(amount, total);
  }
};
