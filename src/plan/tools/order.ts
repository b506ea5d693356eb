// The order of a tool's list: one task after another, except that neighbours marked `[P]` do not wait for each other.

import type { ListTask } from './task-list.ts';

/**
 * Sets what each task waits for, and returns the tasks in the order in which they are built. A test-first task follows
 * the task that makes it pass, so that it is never ready without it. The two are built in one call.
 */
export function putInOrder(tasks: readonly ListTask[]): ListTask[] {
  const ordered = withPrerequisitesFirst(tasks.filter(({ passesWith }) => passesWith === null));
  const placed = new Set<ListTask>();
  const isUnfinished = ({ task }: ListTask) => task.state !== 'done';
  let before: ListTask[] = [];
  let unfinishedBefore: ListTask[] = [];
  for (const stage of stagesOf(ordered)) {
    // Waiting only for a finished task would let this one overtake an open task above that.
    const awaited = unfinishedBefore.length > 0 ? unfinishedBefore : before;
    for (const one of stage) {
      const stated = [one, ...one.tests].flatMap(({ needs }) => needs).filter((other) => placed.has(other));
      waitFor(one, [...awaited, ...stated]);
      for (const test of one.tests) waitFor(test, isUnfinished(one) ? [one] : [...unfinishedBefore, one]);
      for (const member of [one, ...one.tests]) placed.add(member);
    }
    before = stage.flatMap((one) => [...one.tests, one]);
    if (before.some(isUnfinished)) unfinishedBefore = before.filter(isUnfinished);
  }
  return ordered;
}

function waitFor({ task }: ListTask, others: readonly ListTask[]): void {
  task.after = [...new Set(others.flatMap((other) => other.task.id ?? []))];
}

/** A task that says it depends on a later one moves behind that. Tasks that depend on each other keep their order. */
function withPrerequisitesFirst(tasks: readonly ListTask[]): ListTask[] {
  const waiting = new Set(tasks);
  const ordered: ListTask[] = [];
  const isFree = (task: ListTask) => !task.needs.some((other) => other !== task && waiting.has(other));
  const isInCircle = (task: ListTask) => {
    const reached = new Set(task.needs);
    for (const one of reached) for (const next of one.needs) reached.add(next);
    return reached.has(task);
  };
  while (waiting.size > 0) {
    for (const task of waiting) {
      if (!isFree(task) && !isInCircle(task)) continue;
      waiting.delete(task);
      ordered.push(task);
      break;
    }
  }
  return ordered;
}

function stagesOf(tasks: readonly ListTask[]): ListTask[][] {
  const stages: ListTask[][] = [];
  for (const task of tasks) {
    const stage = stages.at(-1);
    const [first] = stage ?? [];
    if (task.isParallel && first?.isParallel && first.sections.at(-1) === task.sections.at(-1)) stage?.push(task);
    else stages.push([task]);
  }
  return stages;
}
