import { carryEdits } from './carry-over.ts';
import { addField, highestId, unblock } from './edit.ts';
import { idFromNumber, idNumber, withId } from './head.ts';
import type { IdHistory } from './ids.ts';
import { idAndTitle, matchTasks, titleKey } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import { rewire } from './repair-ids.ts';
import { Rewrite } from './rewrite.ts';

/** A change to the plan that was made on another branch, whose later ids may name other tasks here. */
export interface ForeignChange {
  /** The plan where the branches parted. */
  shared: Plan;
  before: Plan;
  after: Plan;
  /** The task that the change finished, by its id there. */
  taskId: string | null;
}

type Ids = Map<Box, string | null>;

/** Merges the change into `current` without its ticks, and gives the id that its task has here. */
export function transplant(
  change: ForeignChange,
  current: Plan,
  history: IdHistory,
): { plan: Plan; taskId: string | null } {
  const origins = matchTasks(change.before, change.after, isTask);
  const ids = idsHere(change, origins, current, history);
  const before = renamed(change.before, ids, () => false);
  const after = renamed(change.after, ids, (box) => box.mark === 'ticked' && origins.get(box)?.mark !== 'ticked');
  const finished = [...tasksOf(change.after), ...tasksOf(change.before)].find(({ id }) => id === change.taskId);
  const taskId = change.taskId && ((finished && ids.get(finished)) ?? change.taskId);
  return { plan: reopened(before, after, carryEdits(before, after, current)), taskId };
}

function tasksOf(plan: Plan): Box[] {
  return plan.layout.boxes.filter(isTask);
}

/** A task takes the id of the one that it is here. Failing that it keeps its own, unless that has been used here. */
function idsHere(change: ForeignChange, origins: Map<Box, Box>, current: Plan, history: IdHistory): Ids {
  const shared = new Set(change.shared.tasks.flatMap(({ id }) => id ?? []));
  const isShared = ({ id }: Box) => id !== null && shared.has(id);
  // Where no task is as it was, the plan is a new one, and its ids say nothing.
  const known = new Set(tasksOf(change.shared).map(idAndTitle));
  const isSamePlan = tasksOf(current).some((box) => known.has(idAndTitle(box)));
  const inUse = new Set(current.tasks.map(({ id }) => id));
  const used = Math.max(history.highestUsed, highestId(current));
  let highest = Math.max(used, highestId(change.before), highestId(change.after));
  const ids: Ids = new Map();
  const taken = new Set<Box>();
  for (const plan of [change.before, change.after]) {
    for (const [here, there] of matchTasks(plan, current, (box) => isTask(box) && !taken.has(box))) {
      if (origins.has(there) || !((isSamePlan && isShared(there)) || titleKey(here) === titleKey(there))) continue;
      ids.set(there, here.id);
      taken.add(here);
    }
    for (const box of tasksOf(plan).filter((one) => !ids.has(one))) {
      const origin = origins.get(box);
      const mayKeep = isShared(box) ? !inUse.has(box.id) : idNumber(box.id) > used || (!box.id && !isUnfinished(box));
      ids.set(box, origin ? (ids.get(origin) ?? null) : mayKeep ? box.id : idFromNumber(++highest));
    }
  }
  return ids;
}

function renamed(plan: Plan, ids: Ids, opens: (box: Box) => boolean): Plan {
  const tasks = tasksOf(plan);
  const byOldId = new Map(tasks.map((box) => [box.id, ids.get(box)]));
  const rewrite = new Rewrite(plan);
  for (const box of tasks) {
    const id = ids.get(box);
    if (id && id !== box.id) rewrite.replace(box.line, (text) => withId(text, box.id, id));
    if (opens(box)) rewrite.setTick(box.line, false);
    rewire(box, (awaited) => byOldId.get(awaited) ?? awaited, rewrite);
  }
  return rewrite.apply();
}

/** A task that was retried or answered there is so here too, if it is held up here for the same reason. */
function reopened(before: Plan, after: Plan, plan: Plan): Plan {
  let result = plan;
  for (const { id, blocked, question, answers } of before.tasks.filter(({ state }) => state === 'blocked')) {
    const [there, here] = [after, plan].map(({ tasks }) => tasks.find((task) => task.id === id));
    if (id === null || !there || here?.state !== 'blocked') continue;
    if (there.blocked === null && here.blocked === blocked) result = unblock(result, id);
    const given = here.question === question ? there.answers.slice(answers.length) : [];
    for (const answer of given) result = addField(result, id, 'answer', answer);
  }
  return result;
}
