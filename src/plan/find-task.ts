import { UserError } from '../errors.ts';
import type { Plan, Task } from './parse.ts';
import { isSameId } from './task-id.ts';

/** What commands call a task: its id or, until it has one, its line, as `L12`. */
export function taskHandle({ id, line }: Task): string {
  return id ?? `L${line}`;
}

/** `T3`, `t03` and `3` are all T3. */
export function spelledOut(given: string): string {
  const [, letter, number] = /^([tl]?)0*(\d+)$/i.exec(given.trim()) ?? [];
  return number ? `${letter?.toUpperCase() || 'T'}${number}` : given;
}

export function findTask(plan: Plan, given: string): Task {
  const handle = spelledOut(given);
  const task =
    plan.tasks.find((candidate) => taskHandle(candidate) === handle) ??
    plan.tasks.find(({ id }) => isSameId(id, given));
  if (!task) throw new UserError(`The plan has no task ${given}.`, 'Run vralphy tasks to see the ids.');
  return task;
}
