import { inspect } from 'node:util';
import { check, createCache, run } from './helpers.mjs';

const values = [0, '', false, null, NaN, undefined, 12.5];

await run({
  values() {
    const cache = createCache({ max: 2 });
    for (const value of values) {
      cache.set('a', 'old');
      check("set('a', 'old'), get('a')", cache.get('a'), 'old');
      cache.set('a', value);
      check(`set('a', 'old'), set('a', ${inspect(value)}), get('a')`, cache.get('a'), value);
    }
  },
  keys() {
    const cache = createCache({ max: 20 });
    const keys = ['sku', 'SKU', 'sku ', '', 0, 42, 'constructor', 'toString', '__proto__'];
    keys.forEach((key, i) => {
      check(`get(${inspect(key)}), never set`, cache.get(key), undefined);
      cache.set(key, i);
    });
    keys.forEach((key, i) => check(`set ${inspect(keys)} to their indexes, get(${inspect(key)})`, cache.get(key), i));
    check("get('sku') on a second, empty cache", createCache({ max: 20 }).get('sku'), undefined);
  },
  delete() {
    const cache = createCache({ max: 2 });
    cache.set('other', 1);
    check("delete('a'), never set", cache.delete('a'), false);
    for (const value of values) {
      const done = `set('a', ${inspect(value)}), delete('a')`;
      cache.set('a', value);
      check(done, cache.delete('a'), true);
      check(`${done}, get('a')`, cache.get('a'), undefined);
      check(`${done}, delete('a') again`, cache.delete('a'), false);
    }
    check("set('other', 1), deletes of 'a', get('other')", cache.get('other'), 1);
  },
});
