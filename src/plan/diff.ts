import type { TaskRef } from '../kernel/events.ts';
import { matchTasks } from './match.ts';
import { isNamed } from './order.ts';
import { isTask, type Plan, type Task } from './parse.ts';

interface PlanDiff {
  added: Task[];
  removed: Task[];
  /** As they are afterwards. A new place, or an id for a task that had none, is no change. */
  changed: Task[];
  newChecks: { id: string | null; command: string }[];
}

export function diffPlans(before: Plan, after: Plan): PlanDiff {
  const origins = matchTasks(before, after, isTask);
  const originLines = new Map([...origins].map(([box, origin]) => [box.line + 1, origin.line + 1]));
  const unmatched = new Map(before.tasks.map((task) => [task.line, task]));
  const diff: PlanDiff = { added: [], removed: [], changed: [], newChecks: [] };
  for (const task of after.tasks) {
    const origin = unmatched.get(originLines.get(task.line) ?? 0);
    if (!origin) diff.added.push(task);
    else {
      unmatched.delete(origin.line);
      if (substanceOf(origin) !== substanceOf(task)) diff.changed.push(task);
    }
    for (const command of task.checks)
      if (!origin?.checks.includes(command)) diff.newChecks.push({ id: task.id, command });
  }
  return { ...diff, removed: [...unmatched.values()] };
}

function substanceOf({ title, state, source }: Task): string {
  const body = source.split('\n').slice(1);
  return [title, state, ...body.map((text) => text.trim()).filter(Boolean)].join('\n');
}

/** How the work to be done differs between two plans, or `null` where only ticks and notes do. */
export function changedWork(before: Plan, after: Plan): Record<'added' | 'changed' | 'removed', TaskRef[]> | null {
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
