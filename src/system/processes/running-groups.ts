// The process groups that are being supervised, which the watchdog kills if vralphy dies.

const groups = new Set<number>();
const watchers = new Set<(groups: number[]) => void>();

/** Counts a process group as running, until the returned function is called. */
export function registerGroup(id: number): () => void {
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
