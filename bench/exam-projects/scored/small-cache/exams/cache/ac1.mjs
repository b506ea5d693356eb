import { check, createCache, FALSY, run } from './helpers.mjs';

await run({
  values: ['set and get values in a cache with max 20', async () => {
    const cache = createCache({ max: 20 });
    check('get(a) before any set', cache.get('a'), undefined);
    cache.set('b', 'other');
    for (const value of [12.5, ...FALSY, 'text', { price: 3 }, [1], undefined]) {
      cache.set('a', 'old');
      cache.set('a', value);
      check('get(a) after overwriting it', cache.get('a'), value);
      check('get(a) a second time', cache.get('a'), value);
    }
    check('get(b), left alone', cache.get('b'), 'other');
    check('get(b) in another cache', createCache({ max: 20 }).get('b'), undefined);
  }],

  keys: ['get, set and delete unusual keys, max 20', async () => {
    const cache = createCache({ max: 20 });
    const keys = ['a', 'A', ' a', '', '__proto__', 'constructor', 'toString', 'size', 0];
    for (const [i, key] of keys.entries()) {
      check(`get("${key}") before set`, cache.get(key), undefined);
      check(`delete("${key}") before set`, cache.delete(key), false);
      cache.set(key, i);
    }
    for (const [i, key] of keys.entries()) check(`get("${key}")`, cache.get(key), i);
  }],

  delete: ['set b, then set and delete a, max 5', async () => {
    const cache = createCache({ max: 5 });
    cache.set('b', 2);
    check('delete of an unknown key', cache.delete('a'), false);
    for (const value of [1, ...FALSY]) {
      cache.set('a', value);
      check('get(a) after set', cache.get('a'), value);
      check(`delete(a) holding "${value}"`, cache.delete('a'), true);
      check('get(a) after delete', cache.get('a'), undefined);
      check('delete(a) a second time', cache.delete('a'), false);
    }
    check('get(b), left alone', cache.get('b'), 2);
  }],
});
