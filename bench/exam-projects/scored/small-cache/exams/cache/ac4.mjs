import { check, createCache, FALSY, outcome, run, slowLoader, turn } from './helpers.mjs';

let time = 0;
const now = () => time;

await run({
  count: ['read size while changing a cache with max 5', async () => {
    const cache = createCache({ max: 5 });
    cache.get('unknown');
    check('size when empty', cache.size, 0);
    for (const [i, value] of FALSY.entries()) {
      cache.set(`k${i}`, value);
      check(`size after setting ${i + 1} falsy values`, cache.size, i + 1);
    }
    cache.set('k4', 1);
    check('size after overwriting', cache.size, 5);
    cache.set('new', 1);
    check('size after a sixth key', cache.size, 5);
    cache.delete('new');
    cache.delete('new');
    check('size after deleting one key twice', cache.size, 4);
  }],

  expiry: ['ttlMs 100; set a and b at time 0, set c and get a at 50', async () => {
    const cache = createCache({ max: 5, ttlMs: 100, now });
    cache.set('a', 1);
    cache.set('b', 2);
    time = 50;
    cache.set('c', 3);
    cache.get('a');
    for (const [at, size] of [[99, 3], [101, 1], [149, 1], [151, 0]]) {
      time = at;
      check(`size at time ${at}, with no get since 50`, cache.size, size);
    }
  }],

  limit: ['ttlMs 100; set a at time 0, read size and then get(a) at 100', async () => {
    const cache = createCache({ max: 5, ttlMs: 100, now });
    cache.set('a', 1);
    check('size at time 0', cache.size, 1);
    time = 100;
    check('size agrees with get', cache.size, cache.get('a') === undefined ? 0 : 1);
  }],

  load: ['start loads of a and b; a resolves, b rejects', async () => {
    const cache = createCache({ max: 5 });
    const [a, b] = [slowLoader(), slowLoader()];
    const calls = [cache.getOrLoad('a', a), cache.getOrLoad('b', b)].map(outcome);
    await turn();
    check('size while both are pending', cache.size, 0);
    a.resolve(1);
    b.reject(new Error('down'));
    await Promise.all(calls);
    check('size afterwards', cache.size, 1);
  }],
});
