import { check, createCache, rejection, run, slowLoader, timed, turn } from './helpers.mjs';

await run({
  count() {
    const cache = createCache({ max: 3 });
    let done = 'max 3';
    check(`${done}; size`, cache.size, 0);
    for (const [method, key, size] of [
      ['set', 'a', 1], ['set', 'a', 1], ['set', 'b', 2], ['get', 'x', 2], ['set', 'c', 3],
      ['set', 'd', 3], ['delete', 'x', 3], ['delete', 'd', 2],
    ]) {
      if (method === 'set') cache.set(key, 0);
      else cache[method](key);
      done += `; ${method} ${key}`;
      check(`${done}; size`, cache.size, size);
    }
  },
  expiry() {
    for (const [time, size] of [[99, 2], [100, 1], [101, 1], [149, 1], [150, 0], [999, 0]]) {
      const { cache, clock } = timed({ max: 5, ttlMs: 100 });
      cache.set('a', 1);
      clock.t = 50;
      cache.set('b', 1);
      cache.get('a');
      clock.t = time;
      check(`ttlMs 100: set a at 0; set b, get a at 50; size at ${time}`, cache.size, size);
    }
  },
  async loading() {
    const cache = createCache({ max: 5 });
    const [good, bad] = [slowLoader(), slowLoader()];
    const calls = [cache.getOrLoad('a', good), rejection(cache.getOrLoad('b', bad))];
    await turn();
    const visible = [...'ab'].filter((key) => cache.get(key) !== undefined).length;
    check('a and b are still loading; size against what get finds', cache.size, visible);
    good.resolve(1);
    bad.reject(new Error('down'));
    await Promise.all(calls);
    check('a loaded, the load of b failed; size', cache.size, 1);
  },
});
