import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/total.js';

await test('adds up the items', () => {
  assert.equal(total([{ price: 250, count: 2 }]), 500);
});
