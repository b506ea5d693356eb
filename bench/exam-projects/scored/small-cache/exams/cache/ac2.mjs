import { check, createCache, found, run, timed } from './helpers.mjs';

// Sets a, b, c with max 3, does `action`, sets d, and checks which keys are left.
async function left(done, action, expected, value = 1) {
  const cache = createCache({ max: 3 });
  for (const key of 'abc') cache.set(key, value);
  await action(cache);
  cache.set('d', 1);
  check(`max 3: set a, b, c to ${value}; ${done}; set d; keys found`, found(cache, 'abcde'), expected);
}

await run({
  async bound() {
    for (const [max, expected] of [[1, 'e'], [2, 'de'], [4, 'bcde'], [5, 'abcde']]) {
      const cache = createCache({ max });
      for (const key of 'abcde') cache.set(key, 1);
      check(`max ${max}: set a, b, c, d, e; keys found`, found(cache, 'abcde'), expected);
    }
    await left('delete b', (cache) => cache.delete('b'), 'acd');
    await left('get an unknown key', (cache) => cache.get('x'), 'bcd');
  },
  async reading() {
    for (const value of [1, 0, null]) await left('get a', (cache) => cache.get('a'), 'acd', value);
    await left('get c, b, a', (cache) => found(cache, 'cba'), 'abd');
  },
  async writing() {
    await left('set a to 2', (cache) => cache.set('a', 2), 'acd');
    await left('set a to the same value', (cache) => cache.set('a', 1), 'acd');
    const cache = createCache({ max: 3 });
    for (const key of 'abcb') cache.set(key, 1);
    check('max 3: set a, b, c, b; keys found', found(cache, 'abc'), 'abc');
  },
  async loading() {
    await left('getOrLoad a', (cache) => cache.getOrLoad('a', async () => 2), 'acd');
    await left('getOrLoad e', (cache) => cache.getOrLoad('e', async () => 2), 'cde');
    const cache = createCache({ max: 2 });
    await Promise.all([...'abcd'].map((key) => cache.getOrLoad(key, async () => 1)));
    check('max 2: load a, b, c, d at once; number of keys found', found(cache, 'abcd').length, 2);
  },
  expired() {
    const { cache, clock } = timed({ max: 2, ttlMs: 100 });
    cache.set('a', 1);
    clock.t = 50;
    cache.set('b', 1);
    cache.get('a');
    clock.t = 120;
    cache.set('c', 1);
    const done = 'max 2, ttlMs 100: set a at 0; set b, get a at 50; set c at 120 (a has expired, so there is room)';
    check(`${done}; keys found`, found(cache, 'abc'), 'bc');
  },
});
