import type { Project } from '../../config/project.ts';
import { timestamp } from '../../formats/phrasing.ts';
import { planNameOf } from '../../journal/find-runs.ts';
import { readJournal } from '../../journal/reader.ts';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import type { Entry, JournalEntry } from '../../kernel/events.ts';
import { findTask } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';
import { isNamedBy } from '../../plan/task-id.ts';
import { verifiedPlan } from './verified-plan.ts';

export type TaskOutcome = Entry<'landed' | 'rejected' | 'parked'>;

/** A task, and how each attempt at it ended in the runs that are kept. */
export function taskWithHistory(
  project: Project,
  given: string,
  runs: readonly RunFolder[] = project.repository ? listRuns(project.repository.stateDir) : [],
): { task: Task; history: (TaskOutcome & { logs: string })[] } {
  const task = findTask(verifiedPlan(project), given);
  const isOutcome = (entry: JournalEntry): entry is TaskOutcome =>
    (entry.type === 'landed' || entry.type === 'rejected' || entry.type === 'parked') &&
    Boolean(entry.task && task.id && isNamedBy(entry.task, task.id));
  const ofPlan = runs.filter((run) => planNameOf(run) === project.planSource.name);
  const history = ofPlan.flatMap((run) =>
    readJournal(run.journal, `"${task.id}"`)
      .filter(isOutcome)
      .map((entry) => ({ ...entry, logs: run.path })),
  );
  return { task, history };
}

export function taskAsJson(task: Task) {
  return { ...task, source: undefined };
}

export function taskWithHistoryAsJson({ task, history }: ReturnType<typeof taskWithHistory>) {
  const outcomes = history.map(({ at, logs, ...outcome }) => ({ ...outcome, at: timestamp(at), folder: logs }));
  return { ...task, history: outcomes };
}
