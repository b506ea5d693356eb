import { highestId, rewriteWaits } from './edit.ts';
import { idFromNumber, idNumber, withId } from './head.ts';
import { idAndTitle, matchTasks, type Origins, titleKey } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished, type Plan, taskBoxes } from './parse.ts';
import type { Rewrite } from './rewrite.ts';

export type IsLanded = (id: string) => boolean;

/** What is known of ids beyond the plan's text. An id is never reused, even after its task has left the plan. */
export interface IdHistory {
  highestUsed: number;
  isLanded: IsLanded;
}

/** The id that each task is to have. */
export type TaskIds = Map<Box, string | null>;

/** An id further than this above the highest one is replaced, so that an agent cannot use up the numbers. */
const LARGEST_GAP = 100_000;

/** In an agent's text, a known task keeps its id. A new one keeps the id that the agent chose, if that is unused. */
export function idsForEdited(given: Plan, edited: Plan, origins: Origins, history: IdHistory): TaskIds {
  const used = Math.max(history.highestUsed, highestId(given));
  const isUnused = (id: string) => idNumber(id) > used && idNumber(id) <= used + LARGEST_GAP && !history.isLanded(id);
  // A step or a box of future work that is promoted to a task brings its id along.
  const promotable = new Set(given.layout.boxes.filter((box) => !isTask(box)).map(idAndTitle));
  const taken = new Set([...origins.values()].map(({ id }) => id));
  let highest = edited.layout.boxes.reduce(
    (most, { id }) => (id && isUnused(id) ? Math.max(most, idNumber(id)) : most),
    used,
  );
  const ids: TaskIds = new Map();
  for (const box of edited.layout.boxes.filter((one) => isTask(one) || origins.has(one))) {
    const { id } = box;
    const mayKeep =
      id === null ||
      origins.get(box)?.mark === 'ticked' ||
      (!taken.has(id) && (isUnused(id) || (promotable.has(idAndTitle(box)) && !history.isLanded(id))));
    const settled = origins.get(box)?.id ?? (mayKeep ? id : idFromNumber(++highest));
    ids.set(box, settled);
    taken.add(settled);
  }
  return ids;
}

/** A change to the plan that was made on another branch, whose later ids may name other tasks here. */
export interface BranchChange {
  /** The plan at the commit where the branches diverged. */
  shared: Plan;
  before: Plan;
  after: Plan;
  /** The task that the change finished, by its id on that branch. */
  taskId: string | null;
}

/** A task from another branch takes the id of the same task in `current`. Failing that, it keeps its id if unused. */
export function idsForBranch(change: BranchChange, current: Plan, history: IdHistory): TaskIds {
  const origins = matchTasks(change.before, change.after);
  const shared = new Set(change.shared.tasks.flatMap(({ id }) => id ?? []));
  const isShared = ({ id }: Box) => id !== null && shared.has(id);
  // If no task is as it was, the plan has been written anew, and an equal id means nothing.
  const known = new Set(taskBoxes(change.shared).map(idAndTitle));
  const isSamePlan = taskBoxes(current).some((box) => known.has(idAndTitle(box)));
  const inUse = new Set(current.tasks.map(({ id }) => id));
  const used = Math.max(history.highestUsed, highestId(current));
  let highest = Math.max(used, highestId(change.before), highestId(change.after));
  const ids: TaskIds = new Map();
  const taken = new Set<Box>();
  for (const plan of [change.before, change.after]) {
    for (const [here, there] of matchTasks(plan, current, (box) => isTask(box) && !taken.has(box))) {
      if (origins.has(there) || !((isSamePlan && isShared(there)) || titleKey(here) === titleKey(there))) continue;
      ids.set(there, here.id);
      taken.add(here);
    }
    for (const box of taskBoxes(plan).filter((one) => !ids.has(one))) {
      const origin = origins.get(box);
      const mayKeep = isShared(box) ? !inUse.has(box.id) : idNumber(box.id) > used || (!box.id && !isUnfinished(box));
      ids.set(box, origin ? (ids.get(origin) ?? null) : mayKeep ? box.id : idFromNumber(++highest));
    }
  }
  return ids;
}

/** Writes the ids on `tasks`. The `after:` fields of `waiting` follow, where an old id can only mean one task. */
export function renumber(rewrite: Rewrite, tasks: Box[], ids: TaskIds, waiting = tasks): void {
  const newIds = new Map<string | null, string>();
  for (const box of tasks) {
    const id = ids.get(box);
    if (!id) continue;
    if (id !== box.id) rewrite.editLine(box.line, (text) => withId(text, box.id, id));
    if (id === box.id || !newIds.has(box.id)) newIds.set(box.id, id);
  }
  for (const box of waiting) rewriteWaits(rewrite, box, (id) => newIds.get(id) ?? id);
}
