import { inspect, isDeepStrictEqual } from 'node:util';

export { createCache } from '../../../src/cache.js';
export const FALSY = [0, '', false, null, NaN];

let doing;
function fail(message) {
  console.log(`Did: ${doing}\n${message}`);
  process.exit(1);
}

export function check(what, came, expected) {
  if (isDeepStrictEqual(came, expected)) return;
  fail(`Checked: ${what}\nExpected: ${inspect(expected)}\nCame: ${inspect(came)}`);
}

// Runs the scenario that the command line names.
export async function run(scenarios) {
  const [description, body] = scenarios[process.argv[2]];
  const crashed = (error) => fail(`Expected: no stray error\nCame: ${inspect(error)}`);
  const hung = () => fail('Expected: every call settles\nCame: one never did');
  doing = description;
  process.on('unhandledRejection', crashed).on('beforeExit', hung);
  await body().catch(crashed);
  await turn();
  process.off('beforeExit', hung);
}

// Lets pending promise callbacks run.
export const turn = () => new Promise((resolve) => setImmediate(resolve));

export const outcome = (promise) =>
  promise.then((value) => ({ value }), (error) => ({ error }));

// A loader that records its calls, and stays pending until the scenario settles it.
export function slowLoader() {
  const loader = (key) => {
    loader.keys.push(key);
    return promise;
  };
  const promise = new Promise((resolve, reject) => Object.assign(loader, { resolve, reject }));
  loader.keys = [];
  return loader;
}
