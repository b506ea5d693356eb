import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.holds('People', '1');
  await app.bill('80');
  await app.reads('Each pays', '$92.00');
  await app.people(3);
  await app.reads('Each pays', '$30.67');
  await app.sums('$12.00', '$92.00');
  await app.tip('20%');
  await app.reads('Each pays', '$32.00');
  await app.bill('100');
  await app.reads('Each pays', '$40.00');
};
