const groups = new Set<number>();
const watchers = new Set<(groups: number[]) => void>();

/** Announces a supervised process group, until the returned function is called. */
export function announceGroup(id: number): () => void {
  groups.add(id);
  tellWatchers();
  return () => {
    groups.delete(id);
    tellWatchers();
  };
}

/** Reports the supervised process groups now and on every change, until the returned function is called. */
export function watchGroups(watcher: (groups: number[]) => void): () => void {
  watchers.add(watcher);
  watcher([...groups]);
  return () => watchers.delete(watcher);
}

function tellWatchers(): void {
  for (const watcher of watchers) watcher([...groups]);
}
