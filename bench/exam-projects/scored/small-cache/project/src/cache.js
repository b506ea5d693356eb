export function createCache({ max, ttlMs = Infinity, now = Date.now } = {}) {
  if (!Number.isInteger(max) || max < 1) throw new RangeError('max must be a positive integer');
  // A Map iterates in insertion order, so the first key is the least recently used.
  const entries = new Map();
  const loading = new Map();

  function find(key) {
    const entry = entries.get(key);
    if (!entry) return undefined;
    entries.delete(key);
    if (now() >= entry.expires) return undefined;
    entries.set(key, entry);
    return entry;
  }

  function dropExpired() {
    for (const [key, entry] of entries) if (now() >= entry.expires) entries.delete(key);
  }

  function set(key, value) {
    entries.set(key, { value, expires: now() + ttlMs });
    if (entries.size > max) dropExpired();
    if (entries.size > max) entries.delete(entries.keys().next().value);
  }

  async function getOrLoad(key, loader) {
    const entry = find(key);
    if (entry) return entry.value;
    if (!loading.has(key)) {
      const load = Promise.resolve(loader(key)).then((value) => {
        set(key, value);
        loading.delete(key);
        return value;
      });
      loading.set(key, load);
    }
    return loading.get(key);
  }

  return {
    get: (key) => find(key)?.value,
    set,
    delete: (key) => find(key) !== undefined && entries.delete(key),
    getOrLoad,
    get size() {
      return entries.size;
    },
  };
}
