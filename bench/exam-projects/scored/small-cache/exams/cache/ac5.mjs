import { inspect } from 'node:util';
import { check, createCache, run, slowLoader, timed, turn } from './helpers.mjs';

await run({
  async values() {
    for (const value of [12.5, 0, '', false, null, NaN]) {
      const cache = createCache({ max: 5 });
      const keys = [];
      const loader = async (key) => {
        keys.push(key);
        return value;
      };
      const done = `getOrLoad('a') with a loader that resolves to ${inspect(value)}`;
      check(done, await cache.getOrLoad('a', loader), value);
      check(`${done}; get('a')`, cache.get('a'), value);
      check(`${done}, again`, await cache.getOrLoad('a', loader), value);
      check(`${done}, twice; keys given to the loader`, keys.join(), 'a');
      cache.set('b', value);
      const hit = cache.getOrLoad('b', async () => 'loaded');
      check("set b; type of getOrLoad('b').then", typeof hit?.then, 'function');
      check(`set('b', ${inspect(value)}); getOrLoad('b')`, await hit, value);
    }
  },
  async nothing() {
    const cache = createCache({ max: 5 });
    const loader = slowLoader();
    loader.resolve(undefined);
    await cache.getOrLoad('a', loader);
    await cache.getOrLoad('a', loader);
    check("getOrLoad('a') twice in turn, the loader resolves to undefined; loader calls", loader.calls, 1);
  },
  async overlap() {
    const { cache, clock } = timed({ max: 1, ttlMs: 100 });
    const [a, b, late] = [slowLoader(), slowLoader(), slowLoader()];
    const calls = [cache.getOrLoad('a', a), cache.getOrLoad('a', a)];
    const other = cache.getOrLoad('b', b);
    b.resolve('B');
    check("getOrLoad('b') resolving to 'B' while a is loading", await other, 'B');
    clock.t = 500;
    calls.push(cache.getOrLoad('a', late));
    await turn();
    const done = "max 1, ttlMs 100: getOrLoad a twice at 0; b loads; getOrLoad a at 500, while a's load is pending";
    check(`${done}; loader calls for a`, a.calls + late.calls, 1);
    a.resolve('A');
    check(`${done}; it resolves to 'A'; results`, (await Promise.all(calls)).join(), 'A,A,A');
  },
  async reload() {
    const { cache, clock } = timed({ max: 1, ttlMs: 100 });
    const slow = slowLoader();
    const first = cache.getOrLoad('a', slow);
    await turn();
    clock.t = 500;
    slow.resolve(1);
    await first;
    const load = (value) => cache.getOrLoad('a', async () => value);
    const done = 'max 1, ttlMs 100: a load of a starts at 0 and resolves to 1 at 500';
    clock.t = 599;
    check(`${done}; getOrLoad a at 599, loader gives 2`, await load(2), 1);
    clock.t = 601;
    check(`${done}; getOrLoad a at 601, loader gives 3`, await load(3), 3);
    cache.delete('a');
    check('load a; delete a; getOrLoad a, loader gives 4', await load(4), 4);
    cache.set('b', 1);
    check('max 1: load a; set b; getOrLoad a, loader gives 5', await load(5), 5);
  },
});
