import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createCache } from '../src/cache.js';

test('stores and deletes', () => {
  const cache = createCache({ max: 2 });
  cache.set('a', 0);
  assert.deepEqual([cache.get('a'), cache.size, cache.delete('a'), cache.delete('a')], [0, 1, true, false]);
});

test('evicts the least recently used entry', () => {
  const cache = createCache({ max: 2 });
  cache.set('a', 1);
  cache.set('b', 2);
  cache.get('a');
  cache.set('c', 3);
  assert.deepEqual(['a', 'b', 'c'].map(cache.get), [1, undefined, 3]);
});

test('expires entries', () => {
  let time = 0;
  const cache = createCache({ max: 2, ttlMs: 100, now: () => time });
  cache.set('a', 1);
  time = 100;
  assert.equal(cache.get('a'), undefined);
  assert.equal(cache.size, 0);
});

test('shares a load', async (t) => {
  const cache = createCache({ max: 2 });
  const loader = t.mock.fn(async () => 7);
  assert.deepEqual(await Promise.all([cache.getOrLoad('a', loader), cache.getOrLoad('a', loader)]), [7, 7]);
  assert.equal(loader.mock.callCount(), 1);
});

test('does not cache a failure', async () => {
  const cache = createCache({ max: 2 });
  await assert.rejects(cache.getOrLoad('a', () => Promise.reject(new Error('down'))));
  assert.equal(cache.get('a'), undefined);
});

test('needs a max', () => {
  assert.throws(() => createCache({ max: 0 }), RangeError);
});
