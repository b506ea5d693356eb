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
  const waiting = new Map<string, string[]>();
  for (const task of tasks) {
    for (const awaited of task.after) {
      if (!waiting.has(awaited)) waiting.set(awaited, []);
      if (task.id !== null) waiting.get(awaited)?.push(task.id);
    }
  }
  const reached = new Set([id]);
  for (const one of reached) for (const next of waiting.get(one) ?? []) reached.add(next);
  return tasks.filter((task) => task.id !== null && task.id !== id && reached.has(task.id));
}
