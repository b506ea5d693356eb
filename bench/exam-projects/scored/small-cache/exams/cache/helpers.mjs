import { inspect } from 'node:util';
import { createCache } from '../../../src/cache.js';

export { createCache };

// Ends the scenario unless `actual` is `expected`.
export function check(done, actual, expected) {
  if (Object.is(actual, expected)) return;
  console.log(`Done: ${done}\nExpected: ${inspect(expected)}\nCame: ${inspect(actual)}`);
  process.exit(1);
}

// A cache whose time is `clock.t`, which starts at 0.
export function timed(options) {
  const clock = { t: 0 };
  return { clock, cache: createCache({ ...options, now: () => clock.t }) };
}

// Which of the one-letter keys `get` finds, such as 'ac'. This uses them.
export const found = (cache, keys) => [...keys].filter((key) => cache.get(key) !== undefined).join('');

// A loader that stays pending until `loader.resolve` or `loader.reject` is called.
export function slowLoader() {
  const loader = () => {
    loader.calls++;
    return promise;
  };
  const promise = new Promise((resolve, reject) => Object.assign(loader, { resolve, reject, calls: 0 }));
  promise.catch(() => {});
  return loader;
}

// Lets pending promise callbacks run.
export const turn = () => new Promise((resolve) => setImmediate(resolve));

// What a promise rejects with.
export const rejection = (promise) => promise.then((value) => `resolved to ${inspect(value)}`, (error) => error);

// What `createCache` does with these arguments.
export function creating(...args) {
  try {
    createCache(...args);
    return 'no error';
  } catch (error) {
    return error instanceof RangeError ? 'RangeError' : String(error);
  }
}

// Runs the scenario that is named on the command line.
export async function run(scenarios) {
  const name = process.argv[2];
  const stuck = () => check(`scenario "${name}"`, 'a call stayed pending', 'every call settles');
  process.once('beforeExit', stuck);
  try {
    await scenarios[name]();
  } catch (error) {
    check(`scenario "${name}"`, error, 'no error');
  }
  process.off('beforeExit', stuck);
}
