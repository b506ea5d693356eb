import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { findRun, isLive, runsToShow } from '../../journal/find-runs.ts';
import { followRun } from '../../journal/follow.ts';
import { readJournal } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import type { JournalEntry, TaskRef } from '../../kernel/events.ts';
import { isNamedBy } from '../../plan/task-id.ts';
import { type Excerpt, Transcripts } from './transcripts.ts';

/** The transcripts of a run, or of one task in it, in batches. */
export async function* followLogs(
  where: CwdAndEnv,
  { runName, taskId, follows }: { runName?: string; taskId?: string; follows: boolean },
): AsyncGenerator<Iterable<Excerpt>> {
  const run = taskId === undefined ? findRun(where, runName) : runForTask(where, taskId, runName, follows);
  const transcripts = new Transcripts(({ task }) => taskId === undefined || isNamed(task, taskId));
  function* excerptsOf(entries: Iterable<JournalEntry>) {
    for (const entry of entries) yield* transcripts.add(entry);
    yield* transcripts.newOutput();
  }
  for await (const entries of followRun(run, follows)) yield excerptsOf(entries);
  yield transcripts.newOutput({ isLast: true });
}

/** The newest run that has tried the task. When following, a live run comes first, since it may yet try it. */
function runForTask(where: CwdAndEnv, id: string, name: string | undefined, follows: boolean) {
  const hasTried = ({ journal }: RunFolder) =>
    readJournal(journal, 'attempt-started').some(
      (entry) => entry.type === 'attempt-started' && isNamed(entry.task, id),
    );
  const runs = name === undefined ? runsToShow(where) : [findRun(where, name)];
  const live = follows ? runs.filter(isLive) : [];
  const run = live.findLast(hasTried) ?? live.at(-1) ?? runs.findLast(hasTried);
  if (run) return run;
  throw new UserError(
    name === undefined ? `No run has tried a task "${id}".` : `That run has not tried a task "${id}".`,
    'vralphy tasks lists the ids. To name a run, use --run.',
  );
}

function isNamed(task: TaskRef | null, id: string): boolean {
  return Boolean(task && isNamedBy(task, id));
}
