import { returns } from './check.mjs';

for (const [cents, percent, expected] of [
  [999, 15, 150], [1000, 10, 100], [999, 0, 0], [0, 15, 0], [999, 100, 999], [999, 250, 2498],
  [49, 1, 0], [50, 1, 1], [51, 1, 1], [5, 50, 3], [50, 29, 15], [10000000001, 50, 5000000001],
]) returns('percentOf', [cents, percent], expected);

// BigInt division is exact: add a half, and drop the fraction.
for (let cents = 1; cents <= 300; cents++) {
  for (let percent = 1; percent <= 120; percent++) {
    returns('percentOf', [cents, percent], Number((BigInt(cents * percent) + 50n) / 100n));
  }
}
