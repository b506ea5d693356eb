// A task's partial work is saved when it has to leave a workspace. Any worker of this run or a later one can resume it.
// `main` is the checkpoint of the user's checkout, which lists all saved work.

import { isLockfile } from '../formats/manifests.ts';
import { listed } from '../formats/wording.ts';
import { pathsChangedBy } from '../git/history.ts';
import type { SavedWork, TaskProgress } from '../journal/checkpoint.ts';
import { note } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Checkout } from './checkout.ts';
import type { Checkpoint } from './checkpoint.ts';

const NEW_CONFLICT = 'conflicts with work that has landed since, in';

/** Moves a workspace's task, with its work and its count of attempts, to the saved work. */
export async function saveWork(workspace: Checkout, main: Checkpoint): Promise<void> {
  const { checkpoint } = workspace;
  if (!checkpoint.data.underway) return;
  const { work: _, ...record } = checkpoint.data.underway;
  const ref = checkpoint.hasPartialWork ? await workspace.moveWorkToRef(`shelved/${record.taskId}`) : null;
  main.setSavedWork(record.taskId, { ...record, ref: ref ?? main.savedWorkOf(record.taskId)?.ref ?? null });
  checkpoint.setUnderway(null);
}

/** Brings a task's saved work back. `conflicts` are those that the work already in the workspace has just met. */
export async function resumeTask(
  workspace: Checkout,
  main: Checkpoint,
  task: TaskProgress,
  conflicts: readonly string[],
): Promise<TaskProgress> {
  const saved = main.savedWorkOf(task.taskId);
  if (!saved && conflicts.length === 0) return task;
  const { ref, ...record } = saved ?? { ...task, ref: null };
  const restored = ref && !workspace.checkpoint.hasPartialWork ? await workspace.restore(ref) : [];
  const conflicting = [...conflicts, ...(restored ?? [])];
  const lastFailure =
    restored === null
      ? failure(`earlier work on this task could not be put back; read it with: git show ${ref}`)
      : conflicting.length > 0
        ? conflictIn(conflicting)
        : record.lastFailure;
  const underway = { ...record, lastFailure, work: await workspace.unstageWork() };
  workspace.checkpoint.setUnderway(underway);
  main.setSavedWork(task.taskId, null);
  const files = ref ? Object.keys(underway.work) : [];
  if (files.length > 0)
    note(workspace.journal, `Going on with ${task.taskId} from its partial work: ${listed(files)}.`);
  return underway;
}

/** For a dry run: the task's progress once its saved work is back, if that meets no conflict. Only names are known. */
export async function asIfResumed({ git }: Checkout, { ref, ...record }: SavedWork): Promise<TaskProgress> {
  const files = ref && (await git.resolve(ref)) ? await pathsChangedBy(git, ref) : [];
  return { ...record, work: Object.fromEntries(files.map((path) => [path, ''])) };
}

/** What the next brief says when work has been moved onto a commit that it conflicts with. */
export function conflictIn(files: readonly string[]): Failure {
  return failure(
    `${NEW_CONFLICT} ${listed(files)}`,
    `Your work was moved onto the newest commit. These files now hold conflict markers, or were deleted on one side:
${listed(files, 50)}
Resolve each so that both the landed work and your task hold, and remove the markers. No git command is needed.${
      files.some(isLockfile)
        ? " In a lockfile, keep the landed side, and let the package manager add your task's changes."
        : ''
    }`,
    'conflict',
  );
}

/** As opposed to one that an agent has failed to resolve. */
export function isNewConflict({ summary }: Failure): boolean {
  return summary.startsWith(NEW_CONFLICT);
}
