import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { progress, withItem, withoutItem } from '../site/list.js';

test('adds each item once', () => {
  const items = ['Socks', ' ', 'socks', 'Hat'].reduce(withItem, []);
  assert.deepEqual(items.map((item) => item.name), ['Socks', 'Hat']);
});

test('removes and counts', () => {
  const items = [{ name: 'Socks', packed: true }, { name: 'Hat', packed: false }];
  assert.equal(progress(items), '1 of 2 packed');
  assert.deepEqual(withoutItem(items, 0), [items[1]]);
});

test('strikes packed items through', () => {
  assert.match(readFileSync(new URL('../site/style.css', import.meta.url), 'utf8'), /line-through/);
});
