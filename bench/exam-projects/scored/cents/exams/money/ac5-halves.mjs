import { gives } from './check.mjs';

gives('percentOf', [1, 50], 1); // 0.5
gives('percentOf', [5, 50], 3); // 2.5
for (let cents = 1; cents <= 1000; cents++) {
  for (let percent = 1; percent <= 150; percent++) {
    const hundredths = cents * percent;
    if (hundredths % 100 === 50) gives('percentOf', [cents, percent], (hundredths + 50) / 100);
  }
}
