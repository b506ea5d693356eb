import { UserError } from '../../errors.ts';
import { addField } from '../../plan/edit.ts';
import type { Site } from '../../workspace/site.ts';
import { changeFor, noteRetry, type TaskEdit } from '../tasks/changes.ts';
import type { Backlog } from './backlog.ts';
import type { Build } from './workflow.ts';

/** Makes the user's edit inside the run that holds the plan. */
export function editLive(edit: TaskEdit, { checkpoint, run }: Site, backlog: Backlog, build: Build): string {
  const { taskIds, apply, told } = changeFor(edit, backlog.plan, backlog.ids);
  const [taskId] = taskIds;
  if (taskId === undefined) return told;
  if (build.isInHand(taskId)) {
    throw new UserError(
      `An agent is working on ${taskId} right now.`,
      'Tell it something with vralphy steer, or wait for the attempt to end.',
    );
  }
  backlog.editAsUser(taskIds, apply);
  noteRetry(edit, taskIds, checkpoint.data);
  checkpoint.save();
  for (const id of taskIds)
    run.record({ type: 'edited', taskId: id, verb: edit.verb === 'import' ? 'add' : edit.verb });
  build.wakeIdle();
  return told;
}

/** Writes what an agent asked, and was told, under its task, where a later attempt finds it. */
export function keepAnswer({ checkpoint }: Site, backlog: Backlog, id: string, question: string, answer: string): void {
  if (!backlog.plan.tasks.some((task) => task.id === id)) return;
  backlog.editAsUser([id], (plan) => addField(addField(plan, id, 'question', question), id, 'answer', answer));
  checkpoint.save();
}
