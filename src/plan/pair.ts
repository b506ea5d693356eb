import { groupBy } from '../formats/group-by.ts';

/** Gives each old object a new one of its own, by the closest likeness first. A likeness of `null` matches nothing. */
export function pair<T extends object>(
  old: readonly T[],
  now: readonly T[],
  likenesses: ((item: T) => string | null)[],
): Map<T, T> {
  const pairs = new Map<T, T>();
  const taken = new Set<T>();
  for (const likeness of likenesses) {
    const unpaired = old.filter((item) => !pairs.has(item));
    if (unpaired.length === 0) break;
    const free = groupBy(now.filter((item) => !taken.has(item)).reverse(), likeness);
    for (const item of unpaired) {
      const key = likeness(item);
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
