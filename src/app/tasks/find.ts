import type { Plan, Task } from '../../documents/plan/parse.ts';
import { UserError } from '../../errors.ts';

/** `T3`, `t03` and `3` all name the same task. */
export function findTask(plan: Plan, given: string): Task & { id: string } {
  const id = given.replace(/^t?0*(?=\d+$)/i, 'T');
  const task = plan.tasks.find((candidate) => candidate.id === id);
  if (!task) throw new UserError(`The plan has no task ${given}.`, 'Run vralphy tasks to see the ids.');
  return { ...task, id };
}
