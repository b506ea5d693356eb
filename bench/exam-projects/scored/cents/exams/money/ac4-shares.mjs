import { returns } from './check.mjs';

for (const [cents, ways, shares] of [
  [100, 3, [34, 33, 33]], [101, 3, [34, 34, 33]], [99, 3, [33, 33, 33]], [100, 1, [100]],
  [1, 1, [1]], [3, 3, [1, 1, 1]], [1, 3, [1, 0, 0]], [3, 5, [1, 1, 1, 0, 0]],
  [100, 7, [15, 15, 14, 14, 14, 14, 14]],
  [10000000001, 3, [3333333334, 3333333334, 3333333333]],
  [9007199254740991, 2, [4503599627370496, 4503599627370495]],
]) returns('split', [cents, ways], shares);

// Dealing the cents out one by one gives the only answer that the spec allows.
for (let ways = 1; ways <= 12; ways++) {
  const shares = Array(ways).fill(0);
  for (let cents = 1; cents <= 200; cents++) {
    shares[(cents - 1) % ways]++;
    returns('split', [cents, ways], shares);
  }
}
