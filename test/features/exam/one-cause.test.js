import { expect, test } from 'vitest';
import { repairsFor } from '../../../src/features/exam/repairs.ts';

const failing = (id, output) => ({
  command: `run ${id}`,
  summary: 'it fails',
  output,
  spec: 'specs/a.md',
  names: [id],
});
const inBrowser = (script, port, cause) =>
  `${script}.mjs:${port % 9}: ${cause}\nFailed request: POST http://localhost:${port}/notes/${port % 7}/pin (404)\nScreenshot: /var/${port}/${script}.png`;

test('failures that differ only in where they happened make one task, and silent ones never do', () => {
  const repairs = repairsFor([
    failing('AC1', inBrowser('add', 40_001, 'expected "Unpin", got "Pin"')),
    failing('AC2', inBrowser('markup', 40_002, 'expected "<b>", got ""')),
    failing('AC3', inBrowser('pin', 40_003, 'expected "Unpin", got "Pin"')),
    failing('AC4', ''),
    failing('AC5', ''),
  ]);
  expect(repairs.map(({ spec }) => spec.split('#')[1])).toEqual(['AC1, AC3', 'AC2', 'AC4', 'AC5']);
});
