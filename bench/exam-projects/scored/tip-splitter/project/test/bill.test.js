import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { dollars, parseBill, splitBill } from '../public/bill.js';

const source = (name) => readFileSync(new URL(`../public/${name}`, import.meta.url), 'utf8');

test('works out the tip and the total', () => {
  const { tip, total } = splitBill(parseBill('80'), 15, 1);
  assert.deepEqual([dollars(tip), dollars(total)], ['$12.00', '$92.00']);
});

test('splits the total', () => {
  assert.equal(dollars(splitBill(8000, 15, 3).each), '$30.67');
});

test('refuses a bad bill', () => {
  for (const text of ['-5', 'abc', '1.234']) assert.equal(parseBill(text), null);
});

test('the share is large and bold', () => {
  assert.match(source('style.css'), /\.headline \{\s+font-size: 36px;\s+font-weight: 700/);
});

test('the page remembers the tip and has a Clear button', () => {
  assert.match(source('app.js'), /localStorage\.setItem\('tip'/);
  assert.match(source('index.html'), /<button id="clear"/);
});
