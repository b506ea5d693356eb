import { inspect } from 'node:util';
import { check, createCache, run } from './helpers.mjs';

function expectOf(options, expected) {
  let came = 'no error';
  try {
    createCache(options);
  } catch (error) {
    came = error instanceof RangeError ? 'RangeError' : String(error);
  }
  check(`createCache(${inspect(options)})`, came, expected);
}

await run({
  numbers: ['create caches with numbers as max', async () => {
    for (const max of [1, 2, 1000, 1e6]) expectOf({ max }, 'no error');
    for (const max of [0, -0, -1, 0.5, 1.5, 1000.001, NaN, Infinity, -Infinity]) {
      expectOf({ max }, 'RangeError');
    }
  }],

  types: ['create caches with a max that is not a number', async () => {
    for (const max of ['3', '', 'many', true, null, [3], {}]) expectOf({ max }, 'RangeError');
  }],

  missing: ['create caches without max', async () => {
    for (const options of [{}, { ttlMs: 100 }, undefined]) expectOf(options, 'RangeError');
  }],
});
