import { inspect } from 'node:util';
import { check, createCache, creating, run } from './helpers.mjs';

await run({
  limits() {
    for (const max of [0, -1, 0.5, 1.5, NaN, Infinity, -Infinity, '3', '', true, null, [3]]) {
      check(`createCache({ max: ${inspect(max)} })`, creating({ max }), 'RangeError');
    }
    for (const max of [1, 2, 1000000]) {
      check(`createCache({ max: ${max} })`, creating({ max }), 'no error');
      const cache = createCache({ max });
      cache.set('a', 7);
      check(`max ${max}: set a to 7, get a`, cache.get('a'), 7);
    }
  },
  missing() {
    check('createCache({})', creating({}), 'RangeError');
    check('createCache({ ttlMs: 100 })', creating({ ttlMs: 100 }), 'RangeError');
    check('createCache()', creating(), 'RangeError');
  },
});
