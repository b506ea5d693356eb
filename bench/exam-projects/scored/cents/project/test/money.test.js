import assert from 'node:assert/strict';
import { test } from 'node:test';
import { format, parse, percentOf, split, sum } from '../src/index.js';

test('parse', () => {
  assert.deepEqual(['1,234.56', '7', '-0.05'].map(parse), [123456, 700, -5]);
  for (const text of ['', '12abc', '1.234']) assert.throws(() => parse(text), TypeError);
});

test('format', () => {
  assert.deepEqual([123450, -5].map(format), ['$1,234.50', '-$0.05']);
});

test('split', () => {
  assert.deepEqual(split(100, 3), [34, 33, 33]);
  assert.deepEqual(split(100, 4), [25, 25, 25, 25]);
});

test('percentOf', () => {
  assert.equal(percentOf(999, 15), 150);
  assert.equal(percentOf(5, 50), 3);
});

test('sum', () => {
  assert.equal(sum([1, 2, -4]), -1);
  assert.throws(() => sum([1.5]), RangeError);
});
