import { check, createCache, run, timed, turn } from './helpers.mjs';

await run({
  limit() {
    for (const ttlMs of [1, 100, 60000]) {
      for (const [age, expected] of [[ttlMs - 1, 7], [ttlMs, undefined], [ttlMs + 1, undefined]]) {
        const { cache, clock } = timed({ max: 2, ttlMs });
        cache.set('a', 7);
        clock.t = age;
        check(`ttlMs ${ttlMs}: set a to 7 at 0, get a at ${age}`, cache.get('a'), expected);
      }
    }
  },
  zero() {
    const { cache } = timed({ max: 2, ttlMs: 0 });
    cache.set('a', 7);
    check('ttlMs 0: set a at 0, get a at 0', cache.get('a'), undefined);
  },
  async life() {
    const { cache, clock } = timed({ max: 5, ttlMs: 100 });
    for (const key of 'abc') cache.set(key, 7);
    const done = 'ttlMs 100: set a, b, c to 7 at 0; at 60 get a, getOrLoad b, set c to 7 again';
    clock.t = 60;
    check(`${done}; what get a gave`, cache.get('a'), 7);
    await cache.getOrLoad('b', async () => 8);
    cache.set('c', 7);
    clock.t = 110;
    check(`${done}; get a at 110`, cache.get('a'), undefined);
    check(`${done}; get b at 110`, cache.get('b'), undefined);
    cache.set('a', 9);
    clock.t = 159;
    check(`${done}; get c at 159`, cache.get('c'), 7);
    clock.t = 161;
    check(`${done}; get c at 161`, cache.get('c'), undefined);
    check(`${done}; set a to 9 at 110; get a at 161`, cache.get('a'), 9);
  },
  async defaults() {
    const { cache, clock } = timed({ max: 1 });
    cache.set('a', 7);
    clock.t = 1e13;
    check('no ttlMs: set a to 7 at 0, get a at 1e13', cache.get('a'), 7);
    const brief = createCache({ max: 1, ttlMs: 5 });
    const lasting = createCache({ max: 1, ttlMs: 3600000 });
    brief.set('a', 7);
    lasting.set('a', 7);
    const start = Date.now();
    while (Date.now() - start <= 5) await turn();
    check('no now, ttlMs 5: get a once Date.now is past its life', brief.get('a'), undefined);
    check('no now, ttlMs one hour: set a to 7, get a moments later', lasting.get('a'), 7);
  },
});
