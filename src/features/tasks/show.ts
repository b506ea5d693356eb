import { findProject } from '../../config/project.ts';
import { entriesWith } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { verifiedPlan } from '../../journal/status.ts';
import type { Entry, JournalEntry } from '../../kernel/events.ts';
import { findTask } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';

export type TaskOutcome = Entry<'landed' | 'rejected' | 'parked'>;

/** A task, and how each attempt at it ended in the runs that are kept. */
export function taskWithHistory(
  cwd: string,
  given: string,
): { task: Task; history: (TaskOutcome & { logs: string })[] } {
  const project = findProject(cwd);
  const task = findTask(verifiedPlan(project), given);
  const isOutcome = (entry: JournalEntry): entry is TaskOutcome =>
    (entry.type === 'landed' || entry.type === 'rejected' || entry.type === 'parked') && entry.task?.id === task.id;
  const runs = project.repository ? listRuns(project.repository.stateDir) : [];
  const history = runs.flatMap((run) =>
    entriesWith(run.journal, `"${task.id}"`)
      .filter(isOutcome)
      .map((entry) => ({ ...entry, logs: run.path })),
  );
  return { task, history };
}
