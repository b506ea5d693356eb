import { check, createCache, FALSY, run } from './helpers.mjs';

// Plays the steps on a cache with max 3, with and without a (never reached) ttlMs.
async function play(steps, expected, value = 1) {
  for (const ttlMs of [undefined, 100]) {
    const cache = createCache({ max: 3, ...(ttlMs && { ttlMs }), now: () => 5 });
    for (const step of steps.split(', ')) {
      const [action, key] = step.split(' ');
      if (action === 'set') cache.set(key, value);
      else if (action === 'getOrLoad') await cache.getOrLoad(key, async () => value);
      else cache[action](key);
    }
    const left = [...'abcde'].filter((key) => cache.get(key) !== undefined).join('');
    check(`keys left after ${steps} (value "${value}", ttlMs ${ttlMs})`, left, expected);
  }
}

await run({
  bound: ['set keys 1, 2, 3... up to max and beyond', async () => {
    for (const max of [1, 2, 3, 100]) {
      for (const extra of [0, 1, 7]) {
        const cache = createCache({ max });
        const keys = Array.from({ length: max + extra }, (_, i) => `k${i + 1}`);
        for (const key of keys) cache.set(key, key);
        const left = keys.filter((key) => cache.get(key) === key);
        check(`keys left of ${keys.length}, max ${max}`, left, keys.slice(extra));
      }
    }
  }],

  read: ['read keys, then overfill a cache with max 3', async () => {
    for (const value of [1, ...FALSY]) {
      await play('set a, set b, set c, get a, set d', 'acd', value);
    }
    await play('set a, set b, set c, get c, get b, get a, set d, set e', 'ade');
    await play('set a, get a, get a, get a, set b, set c, set d', 'bcd');
    await play('set a, set b, set c, get e', 'abc');
  }],

  write: ['rewrite and delete keys in a cache with max 3', async () => {
    await play('set a, set b, set c, set a, set d', 'acd');
    await play('set a, set b, set c, set b, set c', 'abc');
    await play('set a, set b, set c, set b, get a, set d, set e', 'ade');
    await play('set a, set b, set c, delete b, set d', 'acd');
    await play('set a, set b, set c, delete a, set a, set d', 'acd');
  }],

  load: ['use getOrLoad on a cache with max 3', async () => {
    await play('getOrLoad a, getOrLoad b, getOrLoad c, getOrLoad d', 'bcd');
    await play('set a, set b, set c, getOrLoad a, set d', 'acd');
    await play('set a, set b, set c, getOrLoad d, set e', 'cde');
  }],
});
