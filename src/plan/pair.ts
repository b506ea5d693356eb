import { groupBy } from '../formats/group-by.ts';

/**
 * Pairs old items with new ones that have an equal key, trying each key function in turn. A `null` key matches
 * nothing.
 */
export function pair<T extends object>(
  old: readonly T[],
  now: readonly T[],
  keyFunctions: ((item: T) => string | null)[],
): Map<T, T> {
  const pairs = new Map<T, T>();
  const taken = new Set<T>();
  for (const keyOf of keyFunctions) {
    const unpaired = old.filter((item) => !pairs.has(item));
    if (unpaired.length === 0) break;
    const free = groupBy(now.filter((item) => !taken.has(item)).reverse(), keyOf);
    for (const item of unpaired) {
      const key = keyOf(item);
      const partner = key === null ? undefined : free.get(key)?.pop();
      if (partner === undefined) continue;
      pairs.set(item, partner);
      taken.add(partner);
    }
  }
  return pairs;
}

/** The items of `old` that `now` lacks, counting repeats. */
export function missingFrom<T>(now: readonly T[], old: readonly T[], keyOf: (item: T) => string = String): T[] {
  const left = groupBy(now, keyOf);
  return old.filter((item) => left.get(keyOf(item))?.pop() === undefined);
}
