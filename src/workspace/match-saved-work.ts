// Invariant: partial work and its count of attempts go only to the task that they were for, whatever its id is now.

import { stateDirOf } from '../config/project.ts';
import { gist } from '../formats/wording.ts';
import type { SavedWork, TaskProgress } from '../journal/checkpoint.ts';
import { listRuns } from '../journal/runs.ts';
import { lastAttemptedTitle } from '../journal/task-titles.ts';
import { warn } from '../kernel/events.ts';
import { isNamed } from '../plan/order.ts';
import type { NamedTask, Plan } from '../plan/parse.ts';
import { findSameTask, identityOf, type TaskIdentity } from '../plan/task-identity.ts';
import type { Checkout } from './checkout.ts';
import type { Checkpoint } from './checkpoint.ts';
import { saveWork } from './saved-work.ts';

type Progress = TaskProgress | SavedWork;

/** Call this before a task is picked. Work whose task has left the plan stays under its ref, which is named. */
export async function matchSavedWork(workspace: Checkout, main: Checkpoint, plan: Plan): Promise<void> {
  const { checkpoint, journal } = workspace;
  const { underway } = checkpoint.data;
  if (underway) {
    const task = taskOf(underway, plan, workspace);
    if (task?.id === underway.taskId) checkpoint.setUnderway(updated(underway, task));
    else await saveWork(workspace, main);
  }

  const kept = new Map<string, SavedWork>();
  for (const saved of main.data.shelved) {
    const task = taskOf(saved, plan, workspace);
    if (task && !kept.has(task.id)) kept.set(task.id, updated(saved, task));
    else if (saved.ref) {
      const title = gist(identityIn(saved, workspace)?.title ?? '', 80);
      const name = title ? `${saved.taskId} "${title}"` : saved.taskId;
      warn(journal, `${name} is no longer in the plan. To get its partial work back: git cherry-pick -n ${saved.ref}`);
    }
  }
  main.replaceSavedWork([...kept.values()]);
}

/** The task of the plan that this progress was made on. */
export function taskOf(progress: Progress, plan: Plan, workspace: Checkout): NamedTask | undefined {
  const { taskId: id } = progress;
  const earlier = identityIn(progress, workspace);
  const tasks = plan.tasks.filter(isNamed).filter((task) => task.state !== 'done' || task.id === id);
  const withId = tasks.find((task) => task.id === id);
  return !earlier || earlier.title === withId?.title ? withId : findSameTask({ ...earlier, id }, tasks);
}

/** Earlier versions stored only the id. */
function identityIn({ task, taskId }: Progress, { run }: Checkout): TaskIdentity | undefined {
  if (task) return task;
  const title = lastAttemptedTitle(listRuns(stateDirOf(run.setup, run.setup.env)), taskId);
  return title === undefined ? undefined : { title };
}

function updated<Kind extends Progress>(progress: Kind, task: NamedTask): Kind {
  return { ...progress, taskId: task.id, task: identityOf(task) };
}
