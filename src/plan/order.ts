import { groupBy } from '../formats/group-by.ts';
import type { NamedTask, Plan, Task } from './parse.ts';

export function isNamed(task: Task): task is NamedTask {
  return task.id !== null;
}

function unfinished(plan: Plan): NamedTask[] {
  return plan.tasks.filter(isNamed).filter(({ state }) => state !== 'done');
}

/** For each unfinished task, the unfinished tasks that wait for it directly. */
export function dependantsIn(plan: Plan): Map<string, string[]> {
  const dependants = new Map(unfinished(plan).map(({ id }): [string, string[]] => [id, []]));
  for (const { id, after } of unfinished(plan)) for (const before of after) dependants.get(before)?.push(id);
  return dependants;
}

function reachableFrom(from: readonly string[], edges: ReadonlyMap<string, readonly string[]>): Set<string> {
  const reached = new Set(from);
  for (const id of reached) for (const next of edges.get(id) ?? []) if (edges.has(next)) reached.add(next);
  return reached;
}

/** The unfinished tasks that wait for this one, directly or not. To ask about many, pass `dependants`. */
export function heldUpBy(plan: Plan, id: string, dependants = dependantsIn(plan)): string[] {
  return [...reachableFrom([id], dependants)].slice(1);
}

/** These tasks, and the unfinished ones that they wait for. */
export function withPrerequisites(plan: Plan, ids: readonly string[]): Set<string> {
  return reachableFrom(ids, new Map(unfinished(plan).map(({ id, after }) => [id, after])));
}

/**
 * Sorts ready tasks so that those with the longest chain of tasks waiting for them come first. Ties keep their order.
 */
export function longestChainFirst(plan: Plan, ready: readonly NamedTask[]): NamedTask[] {
  const tasks = new Map(unfinished(plan).map((task) => [task.id, task]));
  const unmeasured = new Map([...dependantsIn(plan)].map(([id, dependants]) => [id, dependants.length]));
  // From the ends of the chains backwards: a task is measured once all its dependants are.
  const measured = [...tasks.keys()].filter((id) => unmeasured.get(id) === 0);
  const lengths = new Map<string, number>();
  for (const id of measured) {
    for (const before of tasks.get(id)?.after ?? []) {
      lengths.set(before, Math.max(lengths.get(before) ?? 0, (lengths.get(id) ?? 0) + 1));
      unmeasured.set(before, (unmeasured.get(before) ?? 0) - 1);
      if (unmeasured.get(before) === 0) measured.push(before);
    }
  }
  return ready.toSorted((a, b) => (lengths.get(b.id) ?? 0) - (lengths.get(a.id) ?? 0));
}

/** The tasks, finished or not, that wait for this one directly or through others, in the plan's order. */
export function dependantsOf<One extends Pick<Task, 'id' | 'after'>>(
  { tasks }: { tasks: readonly One[] },
  id: string,
): One[] {
  const waits = tasks.flatMap((task) => task.after.map((awaited) => ({ awaited, by: task.id })));
  const waiting = groupBy(waits, ({ awaited }) => awaited);
  const reached = new Set([id]);
  for (const one of reached) for (const { by } of waiting.get(one) ?? []) if (by !== null) reached.add(by);
  return tasks.filter((task) => task.id !== null && task.id !== id && reached.has(task.id));
}

export function tasksNamed({ tasks }: Plan, ids: readonly string[]): NamedTask[] {
  return tasks.filter(isNamed).filter(({ id }) => ids.includes(id));
}
