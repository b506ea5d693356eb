import type { TaskRef } from '../../kernel/events.ts';
import { isNamed } from '../../plan/order.ts';
import type { Plan, Task } from '../../plan/parse.ts';

/** How the work to be done differs between two plans, or `null` where only ticks and notes do. */
export function replanning(before: Plan, after: Plan): Record<'added' | 'changed' | 'removed', TaskRef[]> | null {
  const unmatched = new Map(before.tasks.filter(isNamed).map((task) => [task.id, task]));
  const [added, changed]: [TaskRef[], TaskRef[]] = [[], []];
  for (const task of after.tasks.filter(isNamed)) {
    const { id, title } = task;
    const earlier = unmatched.get(id);
    unmatched.delete(id);
    if (!earlier) added.push({ id, title });
    else if (earlier.source !== task.source && termsOf(earlier) !== termsOf(task)) changed.push({ id, title });
  }
  const removed = [...unmatched.values()].map(({ id, title }) => ({ id, title }));
  return added.length + changed.length + removed.length > 0 ? { added, changed, removed } : null;
}

function termsOf({ title, specs, after, checks }: Task): string {
  return JSON.stringify([title, specs, after, checks]);
}
