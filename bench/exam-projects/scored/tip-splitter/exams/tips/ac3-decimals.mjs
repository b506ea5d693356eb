import { open } from './page.mjs';

export default async ({ page, expect }) => {
  const app = open(page, expect);
  await app.noAlert();
  await app.bill('12.40');
  await app.noAlert();
  await app.key('End');
  await app.key('5');
  await app.alerts();
  await app.allRead('-');
  await app.tip('20%');
  await app.people(2);
  await app.alerts();
  await app.allRead('-');
  await app.key('End');
  await app.key('Backspace');
  await app.noAlert();
  await app.sums('$2.48', '$14.88');
  await app.reads('Each pays', '$7.44');
  for (const bill of ['0.001', '19.9999']) {
    await app.bill(bill);
    await app.alerts();
    await app.allRead('-');
    await app.bill('');
    await app.noAlert();
    await app.allRead('$0.00');
  }
  await app.bill('0');
  await app.noAlert();
};
