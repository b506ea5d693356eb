import { discount } from '../../../src/discount.js';
import { dollars } from '../../../src/dollars.js';

const CASES = {
  AC1: [
    [dollars, [1250], '$12.50'],
    [dollars, [5], '$0.05'],
    [dollars, [123456], '$1,234.56'],
  ],
  AC2: [
    [discount, [999, 15], 849],
    [discount, [999, 25], 749],
    [discount, [1001, 25], 751],
  ],
};

for (const [feature, given, expected] of CASES[process.argv[2]]) {
  const got = feature(...given);
  if (got === expected) continue;
  console.error(`${feature.name}(${given.join(', ')}) should be ${expected}, and is ${got}`);
  process.exitCode = 1;
}
