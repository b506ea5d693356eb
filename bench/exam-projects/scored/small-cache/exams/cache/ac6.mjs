import { check, createCache, outcome, run, slowLoader, turn } from './helpers.mjs';

const error = new Error('pricing is down');
const failing = () => Promise.reject(error);

await run({
  waiters: ['overlap three getOrLoad(a) and one of b; the loader of a rejects', async () => {
    const cache = createCache({ max: 5 });
    const [a, b] = [slowLoader(), slowLoader()];
    const calls = [cache.getOrLoad('a', a), cache.getOrLoad('a', a)].map(outcome);
    const callB = outcome(cache.getOrLoad('b', b));
    await turn();
    calls.push(outcome(cache.getOrLoad('a', async () => 'late')));
    a.reject(error);
    check('calls for a', await Promise.all(calls), [{ error }, { error }, { error }]);
    b.resolve(2);
    check('call for b', await callB, { value: 2 });
  }],

  retry: ['getOrLoad(a) three times in turn; the loader rejects twice, then gives 7', async () => {
    const cache = createCache({ max: 5 });
    let calls = 0;
    const loader = () => (++calls < 3 ? failing() : Promise.resolve(7));
    for (const [i, expected] of [{ error }, { error }, { value: 7 }].entries()) {
      check(`call ${i + 1}`, await outcome(cache.getOrLoad('a', loader)), expected);
      check(`loader calls after call ${i + 1}`, calls, i + 1);
      check(`get(a) after call ${i + 1}`, cache.get('a'), expected.value);
    }
  }],

  immediate: ['two calls wait on a failing loader; each retries in its catch handler', async () => {
    const cache = createCache({ max: 5 });
    let calls = 0;
    const retry = () => cache.getOrLoad('a', async () => ++calls);
    const both = [1, 2].map(() => outcome(cache.getOrLoad('a', failing).catch(retry)));
    check('retries', await Promise.all(both), [{ value: 1 }, { value: 1 }]);
  }],

  throws: ['getOrLoad(a) with a loader that throws at once, then with one giving 7', async () => {
    const cache = createCache({ max: 5 });
    // Throwing and rejecting are both accepted here.
    const first = async () => cache.getOrLoad('a', () => { throw error; });
    check('first call', await outcome(first()), { error });
    check('next call', await outcome(cache.getOrLoad('a', async () => 7)), { value: 7 });
  }],
});
