import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FailureReader } from '../../../src/checks/challenge/failures.ts';

function failuresIn(output, removed = []) {
  const reader = new FailureReader();
  for (const line of output.split('\n')) reader.read(line);
  return reader.failures(removed);
}

// Each runner's own output, for four tests: `rounds` fails an assertion, `totals` crashes, `loads` lacks a module.
test.each(['jest', 'mocha', 'maven', 'gradle'])("tells %s's failures apart", (runner) => {
  const output = readFileSync(new URL(`../../fixtures/failures/${runner}.txt`, import.meta.url), 'utf8');
  const kinds = failuresIn(output).map(({ name, kind }) => [/rounds|totals|loads|passes/.exec(name)?.[0], kind]);
  expect(Object.fromEntries(kinds)).toEqual({ rounds: 'assertion', totals: 'crash', loads: 'unrelated' });
});

test.each([
  ['', 'assertion'],
  ['AssertionError: 0 == 849', 'assertion'],
  ['sh: 1: discount: not found', 'unrelated'],
  ["price.c:3:1: error: expected ';'", 'unrelated'],
  ['grep: docs/price.md: No such file or directory', 'unrelated'],
  ["TypeError: Cannot read properties of undefined (reading 'total')", 'unrelated'],
])('a command that names no test and prints "%s" has a failure of the kind %s', (output, kind) => {
  expect(failuresIn(output, ['docs/price.md'])).toMatchObject([{ name: '', kind }]);
});

test('a runner that fails for its coverage alone has no failure', () => {
  expect(failuresIn('# tests 2\n# pass 2\n# fail 0\nERROR: Coverage for lines (40%) does not meet threshold')).toEqual(
    [],
  );
});
