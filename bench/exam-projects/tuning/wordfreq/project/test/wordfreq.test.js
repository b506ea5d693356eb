import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const wordfreq = (input, ...args) => spawnSync(process.execPath, ['wordfreq.js', ...args], { input, encoding: 'utf8' });

test('counts words', () => {
  assert.equal(wordfreq("The café, the end. Don't!").stdout, "2 the\n1 café\n1 don't\n1 end\n");
});

test('options', () => {
  assert.equal(wordfreq('a a b', '--top', '1').stdout, '2 a\n');
  assert.equal(wordfreq('a a b', '--ignore', 'A').stdout, '1 b\n');
});

test('a missing file', () => {
  assert.equal(wordfreq('', 'missing.txt').status, 1);
});
