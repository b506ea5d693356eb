import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.holds('Bill', '');
  await app.tipIs('15%');
  await app.allRead('$0.00');
  await app.key('8');
  await app.sums('$1.20', '$9.20');
  await app.key('0');
  await app.sums('$12.00', '$92.00');
  for (const [tip, amount, total] of [
    ['10%', '$8.00', '$88.00'],
    ['18%', '$14.40', '$94.40'],
    ['20%', '$16.00', '$96.00'],
    ['15%', '$12.00', '$92.00'],
  ]) {
    await app.tip(tip);
    await app.sums(amount, total);
  }
  await app.bill('');
  await app.allRead('$0.00');
};
