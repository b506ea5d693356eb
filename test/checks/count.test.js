import { expect, test } from 'vitest';
import { countIn } from '../../src/checks/results/count.ts';

test.each([
  ['Running 12 tests using 2 workers', 12],
  ['===== 3 passed, 5 subtests passed in 0.02s =====', 3],
  ['1 failed, 2 passed, 1 skipped, 4 subtests passed in 0.10s', 4],
  ['Running the tests', null],
])('%s', (line, count) => {
  expect(countIn(line)).toBe(count);
});
