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

/** An unfinished item on its way into the plan, as plain data. */
export interface Arrival {
  origin: Origin;
  title: string;
  notes: string[];
  after: Origin[];
}

/** The unfinished items. One without an id is known by a digest of its title, and by how many share that. */
export function arrivalsOf(items: readonly BacklogItem[], digest: (text: string) => string): Arrival[] {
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

interface Intake {
  tasks: NewTask[];
  /** How many the plan has already. */
  present: number;
  /** How many it had once, and has no more. */
  departed: number;
}

/** The tasks to add for the arrivals that are new: neither in the plan nor among those that came `earlier`. */
export function sortArrivals(
  arrivals: readonly Arrival[],
  plan: Plan,
  { earlier, highestUsed }: { earlier: readonly Origin[]; highestUsed: number },
): Intake {
  const { known, titled } = indexOf(plan);
  const past = new OriginMap<true>();
  for (const origin of earlier) past.set(origin, true);
  const fresh = new Map<string, Arrival>();
  const counts = { present: 0, departed: 0 };
  for (const arrival of arrivals) {
    const task = known.get(arrival.origin) ?? titled.get(comparable(arrival.title))?.shift();
    if (task) {
      known.set(arrival.origin, task);
      counts.present++;
    } else if (past.get(arrival.origin)) counts.departed++;
    else {
      const id = idFromNumber(highestUsed + fresh.size + 1);
      known.set(arrival.origin, { id, state: 'open' });
      fresh.set(id, arrival);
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

/** The plan's tasks by origin, and by title those that were written by hand or have lost their note. */
function indexOf(plan: Plan) {
  const known = new OriginMap<Pick<Task, 'id' | 'state'>>();
  const titled = groupBy(plan.tasks, (task) => {
    const [origin] = originsIn(task.source);

    if (origin) known.set(origin, task);
    return origin ? null : comparable(task.title);
  });
  return { known, titled };
}

/** In the file's own terms, since the tasks' ids mean nothing to the user yet. */
function refuseCircles(tasks: readonly NewTask[], arrivals: ReadonlyMap<string, Arrival>): void {
  const waits = tasks.map(({ id, after }) => ({ id, title: id, after }));
  const [circle] = planProblems(addTasks(parsePlan(''), waits, 'last'), () => true);
  if (!circle) return;
  const named = circle.message.replace(/\bT\d+\b/g, (id) => arrivals.get(id)?.origin.id ?? id);
  throw new UserError(named.replace('after: is', 'The backlog is'), 'Nothing was imported.');
}
