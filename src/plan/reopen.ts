import { groupBy } from '../formats/group-by.ts';
import { addBlocks, addTask, setTicks } from './edit.ts';
import { isTask, type Plan } from './parse.ts';
import { blockOf } from './rewrite.ts';

/** Unticks a task with its steps. One that was pruned comes back as `earlier` has it, or else by its title. */
export function reopen(plan: Plan, task: { id: string; title: string }, earlier: Plan): Plan {
  const boxIn = ({ layout }: Plan) => layout.boxes.find((box) => isTask(box) && box.id === task.id);
  const box = boxIn(plan);
  if (box) return setTicks(plan, box, false);
  const old = boxIn(earlier);
  return old ? addBlocks(plan, [blockOf(earlier, old)], 'first') : addTask(plan, task, 'first');
}

/** The tasks, finished or not, that wait for this one directly or through others, in the plan's order. */
export function dependantsOf({ tasks }: Plan, id: string): Plan['tasks'] {
  const waits = tasks.flatMap((task) => task.after.map((awaited) => ({ awaited, by: task.id })));
  const waiting = groupBy(waits, ({ awaited }) => awaited);
  const reached = new Set([id]);
  for (const one of reached) for (const { by } of waiting.get(one) ?? []) if (by !== null) reached.add(by);
  return tasks.filter((task) => task.id !== null && task.id !== id && reached.has(task.id));
}
