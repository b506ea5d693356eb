import { groupBy } from '../../documents/group-by.ts';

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

/** The strings of `old` that `now` lacks, counting repeats. */
export function missingFrom(now: readonly string[], old: readonly string[]): string[] {
  const left = groupBy(now, (text) => text);
  return old.filter((text) => left.get(text)?.pop() === undefined);
}
