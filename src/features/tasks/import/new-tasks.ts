import { UserError } from '../../../errors.ts';
import { groupBy } from '../../../formats/group-by.ts';
import { clip, oneLine } from '../../../formats/text.ts';
import { addTasks, type NewTask } from '../../../plan/edit.ts';
import { idFromNumber } from '../../../plan/head.ts';
import { type Plan, parsePlan, type Task } from '../../../plan/parse.ts';
import { planProblems } from '../../../plan/validate.ts';
import type { BacklogItem, Origin } from './item.ts';
import { comparable, ORIGIN_LABEL, OriginMap, originNote, originsIn } from './origins.ts';

export const DESCRIPTION_CHARS = 8000;

/** An unfinished item to import. It is plain data, because it may be sent to a live run. */
export interface ImportItem {
  origin: Origin;
  title: string;
  notes: string[];
  after: Origin[];
}

/** An item without an id is identified by a digest of its title, with a count if several have that title. */
export function unfinishedItems(items: readonly BacklogItem[], digest: (text: string) => string): ImportItem[] {
  const seen = new Map<string, number>();
  const byTitle = ({ title }: BacklogItem): Origin => {
    const id = `item ${digest(comparable(title))}`;
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    return { id: count > 1 ? `${id}-${count}` : id, scope: '' };
  };
  const origins = new Map(items.map((item) => [item, item.origin ?? byTitle(item)]));
  return [...origins]
    .filter(([item]) => !item.isFinished)
    .map(([item, origin]) => ({
      origin,
      title: item.title,
      notes: notesOf(item),
      after: item.after.flatMap((one) => ('title' in one ? (origins.get(one) ?? []) : one)),
    }));
}

function notesOf({ description, details }: BacklogItem): string[] {
  return [...clip(description, DESCRIPTION_CHARS).split(/[\n\r]/), ...details]
    .map(oneLine)
    .filter(Boolean)
    .map((note) => (note.startsWith(ORIGIN_LABEL) ? `note: ${note}` : note));
}

interface NewTasks {
  tasks: NewTask[];
  /** How many items the plan has already. */
  present: number;
  /** How many items were imported before, and are no longer in the plan. */
  removed: number;
}

/** Makes a task for each item that is neither in the plan nor among those that were imported `earlier`. */
export function newTasksFor(
  items: readonly ImportItem[],
  plan: Plan,
  { earlier, highestUsed }: { earlier: readonly Origin[]; highestUsed: number },
): NewTasks {
  const { known, titled } = indexOf(plan);
  const past = new OriginMap<true>();
  for (const origin of earlier) past.set(origin, true);
  const fresh = new Map<string, ImportItem>();
  const counts = { present: 0, removed: 0 };
  for (const item of items) {
    const task = known.get(item.origin) ?? titled.get(comparable(item.title))?.shift();
    if (task) {
      known.set(item.origin, task);
      counts.present++;
    } else if (past.get(item.origin)) counts.removed++;
    else {
      const id = idFromNumber(highestUsed + fresh.size + 1);
      known.set(item.origin, { id, state: 'open' });
      fresh.set(id, item);
    }
  }
  const unfinished = (origin: Origin) => {
    const task = known.get(origin);
    return task?.id && task.state !== 'done' ? task.id : [];
  };
  const tasks = [...fresh].map(([id, { origin, title, notes, after }]) => ({
    id,
    title,
    after: [...new Set(after.flatMap(unfinished))],
    notes: [originNote(origin), ...notes],
  }));
  refuseCircles(tasks, fresh);
  return { tasks, ...counts };
}

/** Indexes the plan's tasks by origin. Those that were written by hand or have lost their note are indexed by title. */
function indexOf(plan: Plan) {
  const known = new OriginMap<Pick<Task, 'id' | 'state'>>();
  const titled = groupBy(plan.tasks, (task) => {
    const [origin] = originsIn(task.source);
    if (origin) known.set(origin, task);
    return origin ? null : comparable(task.title);
  });
  return { known, titled };
}

/** The error names the items by their ids in the file, since the new task ids mean nothing to the user yet. */
function refuseCircles(tasks: readonly NewTask[], items: ReadonlyMap<string, ImportItem>): void {
  const waits = tasks.map(({ id, after }) => ({ id, title: id, after }));
  const [circle] = planProblems(addTasks(parsePlan(''), waits, 'last'), () => true);
  if (!circle) return;
  const named = circle.message.replace(/\bT\d+\b/g, (id) => items.get(id)?.origin.id ?? id);
  throw new UserError(named.replace('after: is', 'The backlog is'), 'Nothing was imported.');
}
