import { check, createCache, rejection, run, slowLoader, turn } from './helpers.mjs';

await run({
  async waiting() {
    const cache = createCache({ max: 5 });
    const [bad, good] = [slowLoader(), slowLoader()];
    const error = new Error('down');
    const calls = [1, 2, 3].map(() => rejection(cache.getOrLoad('a', bad)));
    const other = cache.getOrLoad('b', good);
    await turn();
    bad.reject(error);
    for (const call of calls) check("three calls wait for a, the loader rejects; each one's rejection", await call, error);
    check('the load of a failed; get a', cache.get('a'), undefined);
    good.resolve(7);
    check('the load of a failed; the overlapping load of b resolves to 7', await other, 7);
    await turn(); // An unhandled rejection would end the process here.
  },
  async retry() {
    const cache = createCache({ max: 5 });
    let calls = 0;
    const loader = async () => {
      if (++calls <= 2) throw new Error(`failure ${calls}`);
      return 7;
    };
    const load = () => cache.getOrLoad('a', loader);
    const done = 'the loader rejects twice, then resolves to 7';
    check(`${done}; first call`, (await rejection(load())).message, 'failure 1');
    check(`${done}; second call`, (await rejection(load())).message, 'failure 2');
    check(`${done}; two more calls at once`, await Promise.all([load(), load()]).then(String, String), '7,7');
    check(`${done}; loader calls`, calls, 3);
    check(`${done}; get a`, cache.get('a'), 7);
  },
  async immediate() {
    const cache = createCache({ max: 5 });
    const result = await cache
      .getOrLoad('a', () => Promise.reject(new Error('down')))
      .catch(() => cache.getOrLoad('a', async () => 7))
      .catch(String);
    check('the loader rejects; retry straight from .catch with a loader that gives 7', result, 7);
  },
});
