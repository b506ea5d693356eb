import { throws } from './check.mjs';

for (const bad of [1.5, -0.5, 1.0000001, NaN, Infinity, -Infinity, '5', '', null, undefined, true, [5], {}]) {
  for (const amounts of [[bad], [bad, 1, 2], [1, bad, 2], [1, 2, bad]]) throws('sum', [amounts], RangeError);
}

// The totals are whole, but the entries are not.
throws('sum', [[0.5, 0.5]], RangeError);
throws('sum', [[1.5, 2, -1.5]], RangeError);
