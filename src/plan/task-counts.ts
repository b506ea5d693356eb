import type { TaskCounts } from '../kernel/events.ts';
import type { Plan, Task } from './parse.ts';

export function countTasks({ tasks }: { tasks: readonly Task[] }): TaskCounts {
  const counts = { open: 0, done: 0, blocked: 0 };
  for (const { state } of tasks) counts[state]++;
  return counts;
}

export function planCountsText(plan: Plan): string {
  const { open, done, blocked } = countTasks(plan);
  return `${open} open, ${done} done, ${blocked} parked`;
}
