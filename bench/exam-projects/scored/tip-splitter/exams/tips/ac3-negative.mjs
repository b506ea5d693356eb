import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  for (const bill of ['-5', '-0.01', '-12.50']) {
    await app.bill(bill);
    await app.alerts();
    await app.allRead('-');
    await app.bill('80.00');
    await app.noAlert();
    await app.sums('$12.00', '$92.00');
    await app.reads('Each pays', '$92.00');
  }
};
