// Which tasks of a tool's list share one engine call and one commit. Other plans have no groups.

import { groupBy } from '../formats/group-by.ts';
import { listed } from '../formats/wording.ts';
import type { TaskRef } from '../kernel/events.ts';
import { isNamed } from './order.ts';
import type { NamedTask, Plan } from './parse.ts';
import type { ListTask } from './tools/task-list.ts';

/** The start of the note that keeps a task out of groups, once its group has failed. */
export const BUILT_ALONE = 'Built alone, as its group did not land';

/** Sizes are in lines, and a task counts for at least `SMALLEST_TASK`. So a group has up to six tasks of one line. */
const SMALLEST_TASK = 4;
const LARGEST_GROUP = 24;
/** Which task makes a test pass is often a guess, so a story with test-first tasks stays whole up to this size. */
const LARGEST_WHOLE_STORY = 56;

/** What is built in one call. A group has the id of its first task that is no test-first one, and all checks and specs. */
export type Work = NamedTask & {
  /** A group's tasks, in the order of the file. A single task has none. */
  members?: NamedTask[];
};

export function membersOf(work: Work): NamedTask[] {
  return work.members ?? [work];
}

export function idsOf(work: Work): string[] {
  return membersOf(work).map(({ id }) => id);
}

export function refOf(work: Work): TaskRef {
  const { id, title, members } = work;
  if (!members) return { id, title };
  const group = idsOf(work);
  return { id, title: `${title} (with ${listed(group.filter((other) => other !== id))})`, group };
}

/** The ids of the unfinished tasks that are built together, in the order of building. */
export function groupsOf(plan: Plan): string[][] {
  const isUnfinished = ({ task }: ListTask) => task.state !== 'done';
  // A task and the tests that it makes pass are never parted.
  const pieces = (plan.list?.ordered ?? []).filter((one) => [one, ...one.tests].some(isUnfinished));
  const tasksIn = (group: readonly ListTask[]) => group.flatMap((one) => [...one.tests, one]).filter(isUnfinished);
  const sizeOf = (group: readonly ListTask[]) =>
    tasksIn(group).reduce((sum, { text }) => sum + Math.max(SMALLEST_TASK, text.split('\n').length), 0);
  const scopeOf = (one: ListTask) => (one.text.includes(BUILT_ALONE) || one.task.state === 'blocked' ? one : one.scope);
  return runsOf(pieces, scopeOf)
    .flatMap((run) => {
      const isWhole = run.some(({ tests }) => tests.length > 0) && sizeOf(run) <= LARGEST_WHOLE_STORY;
      return isWhole ? [run] : evenParts(run, sizeOf);
    })
    .map((group) => tasksIn(group).flatMap(({ task }) => task.id ?? []))
    .filter((ids) => ids.length > 1);
}

function runsOf(tasks: readonly ListTask[], keyOf: (task: ListTask) => unknown): ListTask[][] {
  const keys = tasks.map(keyOf);
  let run = 0;
  const runs = new Map(tasks.map((task, at) => [task, at > 0 && keys[at] !== keys[at - 1] ? ++run : run]));
  return [...groupBy(tasks, (task) => runs.get(task) ?? null).values()];
}

/** Cuts a run into as few groups as will do, of about one size. */
function evenParts(run: readonly ListTask[], sizeOf: (group: readonly ListTask[]) => number): ListTask[][] {
  const share = sizeOf(run) / Math.ceil(sizeOf(run) / LARGEST_GROUP);
  const parts: ListTask[][] = [];
  for (const task of run) {
    const last = parts.at(-1);
    if (last && sizeOf(last) < share && sizeOf([...last, task]) <= LARGEST_GROUP) last.push(task);
    else parts.push([task]);
  }
  return parts;
}

/** Puts each ready task together with those of its group that wait for nothing else. `mayBuild` narrows the groups. */
export function readyWork(
  plan: Plan,
  ready: readonly NamedTask[],
  mayBuild: (id: string) => boolean = () => true,
  groups: readonly (readonly string[])[] = groupsOf(plan),
): Work[] {
  if (groups.length === 0) return [...ready];
  const unfinished = new Map(
    plan.tasks.filter(isNamed).flatMap((task) => (task.state === 'done' ? [] : [[task.id, task]])),
  );
  const taken = new Set<string>();
  return ready.flatMap((task): Work | [] => {
    if (taken.has(task.id)) return [];
    const group = groups.find((ids) => ids.includes(task.id)) ?? [];
    const members = new Set([task]);
    const isFree = ({ id, state, after }: NamedTask) =>
      state === 'open' &&
      mayBuild(id) &&
      after.every((one) => !unfinished.has(one) || [...members].some((member) => member.id === one));
    // A test-first task is listed before the task that it waits for, so one pass may not find all.
    for (const _ of group)
      for (const other of group.flatMap((id) => unfinished.get(id) ?? [])) if (isFree(other)) members.add(other);
    for (const { id } of members) taken.add(id);
    return workOf(task, [...members]);
  });
}

export function workOf(first: NamedTask, tasks: readonly NamedTask[]): Work {
  if (tasks.length < 2) return first;
  const members = tasks.toSorted((one, other) => one.line - other.line);
  const cited = groupBy(
    members.flatMap(({ specs }) => specs),
    ({ path, criteria }) => `${criteria.length > 0}${path}`,
  );
  return {
    ...first,
    members,
    checks: [...new Set(members.flatMap(({ checks }) => checks))],
    specs: [...cited.values()].map((same) => ({
      path: same[0]?.path ?? '',
      criteria: [...new Set(same.flatMap(({ criteria }) => criteria))],
    })),
    answers: members.flatMap(({ answers }) => answers),
    doubts: members.flatMap(({ doubts }) => doubts),
    source: members.map(({ source }) => source).join('\n'),
  };
}

/** The tasks of a group that can be built apart. Each takes its test-first tasks along. */
export function partsOf(plan: Plan, group: readonly string[]): ListTask[] {
  return (plan.list?.ordered ?? []).filter(({ task }) => task.state !== 'done' && group.includes(task.id ?? ''));
}

export function canSplit(plan: Plan, group: readonly string[]): boolean {
  return partsOf(plan, group).length > 1;
}

/** The ids of the test-first tasks that this task makes pass. */
export function testsOf(plan: Plan, id: string): string[] {
  return plan.list?.tasks.find(({ task }) => task.id === id)?.tests.flatMap(({ task }) => task.id ?? []) ?? [];
}

/** How many engine calls the open tasks take, if each lands at the first try. */
export function callsFor(plan: Plan): number {
  const open = new Set(plan.tasks.filter(({ state }) => state === 'open'));
  const openIn = (ids: string[]) => [...open].filter(({ id }) => ids.includes(id ?? '')).length;
  return groupsOf(plan).reduce((calls, ids) => calls - Math.max(0, openIn(ids) - 1), open.size);
}
