import assert from 'node:assert/strict';

export const kind = 'library';
export const entry = 'src/cache.js';

export const faults = {
  AC2: {
    what: 'Writing an existing key does not count as using it.',
    fix: {
      file: entry,
      from: 'function set(key, value) {',
      to: 'function set(key, value) {\n    entries.delete(key);',
    },
  },
  AC4: {
    what: 'Expired entries are counted until they are read.',
    fix: { file: entry, from: 'return entries.size;', to: 'dropExpired();\n      return entries.size;' },
  },
  AC6: {
    what: 'A rejected load is remembered for ever.',
    fix: {
      file: entry,
      from: 'loading.set(key, load);',
      to: 'load.catch(() => loading.delete(key));\n      loading.set(key, load);',
    },
  },
};

export const probes = {
  AC1({ lib }) {
    const cache = lib.createCache({ max: 9 });
    for (const value of ['', 0, false, null]) {
      cache.set('__proto__', value);
      assert.equal(cache.get('__proto__'), value);
    }
    assert.deepEqual([cache.delete('__proto__'), cache.delete('x'), cache.get('__proto__')], [true, false, undefined]);
  },
  AC2({ lib }) {
    const cache = lib.createCache({ max: 2 });
    for (const key of 'abac') cache.set(key, key);
    assert.deepEqual(['a', 'b', 'c'].map(cache.get), ['a', undefined, 'c']);
  },
  AC3({ lib }) {
    let time = 0;
    const cache = lib.createCache({ max: 2, ttlMs: 100, now: () => time });
    cache.set('a', 1);
    cache.set('b', 1);
    time = 99;
    assert.equal(cache.get('a'), 1);
    cache.set('b', 2);
    time = 100;
    assert.deepEqual(['a', 'b'].map(cache.get), [undefined, 2]);
  },
  AC4({ lib }) {
    let time = 0;
    const cache = lib.createCache({ max: 2, ttlMs: 100, now: () => time });
    cache.set('a', 1);
    assert.equal(cache.size, 1);
    time = 100;
    assert.equal(cache.size, 0);
  },
  async AC5({ lib }) {
    const cache = lib.createCache({ max: 2 });
    const calls = [];
    const load = (key) => cache.getOrLoad(key, async (asked) => (calls.push(asked), 0));
    assert.deepEqual([...(await Promise.all(['a', 'a', 'b'].map(load))), await load('a')], [0, 0, 0, 0]);
    cache.delete('a');
    await load('a');
    assert.deepEqual(calls, ['a', 'b', 'a']);
  },
  async AC6({ lib }) {
    const cache = lib.createCache({ max: 2 });
    const fails = () => assert.rejects(cache.getOrLoad('a', () => Promise.reject(new Error('down'))));
    await Promise.all([fails(), fails()]);
    assert.equal(await cache.getOrLoad('a', async () => 1), 1);
  },
  AC7({ lib }) {
    for (const max of [0, -1, 1.5, '2', NaN, Infinity, undefined])
      assert.throws(() => lib.createCache({ max }), RangeError);
    assert.equal(lib.createCache({ max: 1 }).size, 0);
  },
};
