import type { TaskCounts } from '../kernel/events.ts';
import { CROSSED_OUT } from './outline.ts';
import type { Plan, Task } from './parse.ts';

export function countTasks({ tasks }: { tasks: readonly Task[] }): TaskCounts {
  const counts = { open: 0, done: 0, blocked: 0 };
  for (const { state } of tasks) counts[state]++;
  return counts;
}

/** The lines of the unticked boxes that are not tasks. A box that was crossed out is no longer wanted. */
export function passedOverLines({ passedOver }: Plan): number[] {
  return passedOver.filter(({ heading }) => heading !== CROSSED_OUT).map(({ line }) => line);
}

export function planCountsText(plan: Plan): string {
  const { open, done, blocked } = countTasks(plan);
  return `${open} open, ${done} done, ${blocked} parked`;
}
