import { check, createCache, FALSY, run, slowLoader, turn } from './helpers.mjs';

async function loadsOnce(value) {
  const cache = createCache({ max: 5 });
  const keys = [];
  const loader = async (key) => {
    keys.push(key);
    return value;
  };
  check('first getOrLoad(a)', await cache.getOrLoad('a', loader), value);
  check('get(a)', cache.get('a'), value);
  check('second getOrLoad(a)', await cache.getOrLoad('a', loader), value);
  check(`keys given to a loader of "${value}"`, keys, ['a']);
}

await run({
  miss: ['getOrLoad(a) twice, one after the other', async () => {
    for (const value of [7, { price: 3 }, ...FALSY]) await loadsOnce(value);
    const cache = createCache({ max: 5 });
    check('a loader that is not async', await cache.getOrLoad('a', () => 7), 7);
    check('get(a) after it', cache.get('a'), 7);
  }],

  undefined: ['getOrLoad(a) twice in turn; the loader resolves to undefined', () =>
    loadsOnce(undefined)],

  hit: ['set a, then getOrLoad(a)', async () => {
    for (const value of [7, ...FALSY]) {
      const cache = createCache({ max: 5 });
      let calls = 0;
      cache.set('a', value);
      const call = cache.getOrLoad('a', async () => ++calls);
      check('typeof its then', typeof call?.then, 'function');
      check('its result', await call, value);
      check('loader calls', calls, 0);
    }
  }],

  overlap: ['max 1; overlap three getOrLoad(a), the last with another loader, and b', async () => {
    const cache = createCache({ max: 1 });
    const [a, b, spare] = [slowLoader(), slowLoader(), slowLoader()];
    const calls = [cache.getOrLoad('a', a), cache.getOrLoad('a', a)];
    const callB = cache.getOrLoad('b', b);
    await turn();
    b.resolve('B');
    check('result for b, while a is pending', await callB, 'B');
    calls.push(cache.getOrLoad('a', spare));
    await turn();
    check('calls of the three loaders', [a.keys, b.keys, spare.keys], [['a'], ['b'], []]);
    a.resolve('A');
    check('results for a', await Promise.all(calls), ['A', 'A', 'A']);
    check('get(a)', cache.get('a'), 'A');
  }],

  slow: ['ttlMs 100; getOrLoad(a) at time 0, and at 500 while it is pending', async () => {
    let time = 0;
    const cache = createCache({ max: 5, ttlMs: 100, now: () => time });
    const loader = slowLoader();
    const calls = [cache.getOrLoad('a', loader)];
    await turn();
    time = 500;
    calls.push(cache.getOrLoad('a', loader));
    await turn();
    loader.resolve(1);
    check('results', await Promise.all(calls), [1, 1]);
    check('loader calls', loader.keys, ['a']);
  }],

  reload: ['max 1, ttlMs 100; getOrLoad(a) each time it has gone', async () => {
    let time = 0;
    let calls = 0;
    const cache = createCache({ max: 1, ttlMs: 100, now: () => time });
    const load = () => cache.getOrLoad('a', async () => ++calls);
    check('first load', await load(), 1);
    cache.delete('a');
    check('after delete', await load(), 2);
    cache.set('b', 0);
    check('after eviction', await load(), 3);
    time = 101;
    check('two overlapping calls after expiry', await Promise.all([load(), load()]), [4, 4]);
  }],

  separate: ['overlap getOrLoad(a) on two different caches', async () => {
    const calls = [1, 2].map((n) => createCache({ max: 5 }).getOrLoad('a', async () => n));
    check('results', await Promise.all(calls), [1, 2]);
  }],
});
