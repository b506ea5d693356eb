import { expect, test } from 'vitest';
import { changedTestsIn } from '../../../src/checks/challenge/changed-tests.ts';

test.each([
  ["assert.equal(require('./name')(), 'Ada');", false],
  ["assert.deepStrictEqual(require('../price').discount(100, 5), 95);", false],
  ["assert.equal(typeof require('./name'), 'function');", true],
  ["assert.notEqual(require('./name'), undefined);", true],
  ["assert.ok(require('./name'));", true],
])('%s is trivial: %s', async (line, areTrivial) => {
  const after = `const assert = require('assert');\n${line}\n`;
  expect(await changedTestsIn([{ path: 'test.js', status: 'added', before: '', after }])).toMatchObject({ areTrivial });
});
