import { readJournal } from './reader.ts';
import type { RunFolder } from './runs.ts';

/** The title that an id had when it was last attempted in these runs, which are oldest first. */
export function lastAttemptedTitle(runs: readonly RunFolder[], taskId: string): string | undefined {
  for (const { journal } of runs.toReversed()) {
    const tasks = readJournal(journal, '"attempt-started"').map((entry) =>
      entry.type === 'attempt-started' ? entry.task : null,
    );
    const task = tasks.findLast((one) => one?.id === taskId);
    if (task) return task.title;
  }
  return undefined;
}

/** The work that these runs parked, newest first, with the id and the title that its task then had. */
export function parkedWorkIn(runs: readonly RunFolder[]): { id: string; title: string; ref: string }[] {
  return runs
    .flatMap(({ journal }) => readJournal(journal, '"parked"'))
    .flatMap((entry) => (entry.type === 'parked' && entry.ref ? { ...entry.task, ref: entry.ref } : []))
    .reverse();
}
