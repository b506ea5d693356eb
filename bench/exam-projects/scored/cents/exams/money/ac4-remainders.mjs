import { gives } from './check.mjs';

gives('split', [101, 3], [34, 34, 33]);
gives('split', [100, 6], [17, 17, 17, 17, 16, 16]);
gives('split', [1, 3], [1, 0, 0]);
gives('split', [3, 5], [1, 1, 1, 0, 0]);

// Dealing out one cent at a time gives the only answer that the spec allows.
for (let ways = 1; ways <= 12; ways++) {
  const shares = Array(ways).fill(0);
  for (let cents = 1; cents <= 200; cents++) {
    shares[(cents - 1) % ways]++;
    gives('split', [cents, ways], shares);
  }
}
