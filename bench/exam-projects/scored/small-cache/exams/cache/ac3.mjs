import { check, createCache, run, slowLoader, turn } from './helpers.mjs';

let time = 0;
const now = () => time;
function getAt(at, cache, key, expected) {
  time = at;
  check(`get(${key}) at time ${at}`, cache.get(key), expected);
}

await run({
  limit: ['set a key, and get it just before and exactly when ttlMs have passed', async () => {
    for (const [start, ttlMs] of [[0, 100], [5000, 1], [1e12, 60000]]) {
      time = start;
      const cache = createCache({ max: 5, ttlMs, now });
      cache.set('a', 1);
      time = start + ttlMs - 1;
      check(`get after ${ttlMs - 1} ms, ttlMs ${ttlMs}`, cache.get('a'), 1);
      cache.set('b', 2);
      time = start + 2 * ttlMs - 1;
      check(`get after ${ttlMs} ms, ttlMs ${ttlMs}`, cache.get('b'), undefined);
    }
  }],

  zero: ['ttlMs 0; set a at time 0', async () => {
    const cache = createCache({ max: 5, ttlMs: 0, now });
    cache.set('a', 1);
    getAt(0, cache, 'a', undefined);
    getAt(1, cache, 'a', undefined);
  }],

  read: ['ttlMs 100; set a at time 0, read it at 50 and 99', async () => {
    const cache = createCache({ max: 5, ttlMs: 100, now });
    cache.set('a', 1);
    getAt(50, cache, 'a', 1);
    getAt(99, cache, 'a', 1);
    getAt(101, cache, 'a', undefined);
    getAt(102, cache, 'a', undefined);
  }],

  rewrite: ['ttlMs 100; set a and b at time 0, a again at 60, b again at 200', async () => {
    const cache = createCache({ max: 5, ttlMs: 100, now });
    cache.set('a', 1);
    cache.set('b', 2);
    time = 60;
    cache.set('a', 1);
    getAt(101, cache, 'b', undefined);
    getAt(159, cache, 'a', 1);
    getAt(161, cache, 'a', undefined);
    time = 200;
    cache.set('b', 3);
    getAt(299, cache, 'b', 3);
    getAt(301, cache, 'b', undefined);
  }],

  forever: ['no ttlMs; set a at time 0', async () => {
    const cache = createCache({ max: 5, now });
    cache.set('a', 1);
    getAt(1e15, cache, 'a', 1);
  }],

  load: ['ttlMs 100; load a from time 0 to 500, getOrLoad it again at 550', async () => {
    const cache = createCache({ max: 5, ttlMs: 100, now });
    const loader = slowLoader();
    const call = cache.getOrLoad('a', loader);
    await turn();
    time = 500;
    loader.resolve(1);
    await call;
    time = 550;
    await cache.getOrLoad('a', async () => 2);
    getAt(599, cache, 'a', 1);
    getAt(601, cache, 'a', undefined);
  }],

  clock: ['ttlMs 50 and no now option; set a, and poll it on the real clock', async () => {
    const cache = createCache({ max: 5, ttlMs: 50 });
    const start = Date.now();
    cache.set('a', 1);
    while (cache.get('a') === 1 && Date.now() - start < 5000) await turn();
    check('it lived for at least 50 ms', Date.now() - start >= 50, true);
    check('get(a) within 5 s', cache.get('a'), undefined);
  }],
});
