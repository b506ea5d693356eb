import { returns } from './check.mjs';

for (const [cents, percent, expected] of [
  [-999, 15, -150], [-1000, 10, -100], [-999, 100, -999], [-999, 0, 0],
  [-49, 1, 0], [-51, 1, -1], [-149, 1, -1], [-151, 1, -2],
  // Exact halves go away from zero.
  [-50, 1, -1], [-150, 1, -2], [-5, 50, -3], [-10, 15, -2], [-50, 29, -15], [-999, 250, -2498],
]) returns('percentOf', [cents, percent], expected);
