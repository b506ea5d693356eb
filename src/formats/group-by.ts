/** An item whose key is `null` is left out. */
export function groupBy<T, Key>(items: readonly T[], keyOf: (item: T) => Key | null): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== null) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  }
  return groups;
}
