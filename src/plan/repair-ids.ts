import { asNote, highestId } from './edit.ts';
import { idFromNumber, idNumber, withId } from './head.ts';
import { idAndTitle } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished } from './parse.ts';
import type { Repair } from './repair.ts';
import type { Rewrite } from './rewrite.ts';

/** An id further than this above the highest one is replaced, so that the numbers cannot be used up. */
const LONGEST_LEAP = 100_000;

/**
 * Gives known tasks their ids back and replaces used ids on new ones. `after:` lines follow, where an id in them can
 * only have meant the task that now has another.
 */
export function settleIds(repair: Repair, mayRewire: (box: Box) => boolean): void {
  const { origins, boxes, ids } = repair;
  const floor = highestBefore(repair);
  const isFresh = (id: string) => idNumber(id) > floor && idNumber(id) <= floor + LONGEST_LEAP && !ids.isLanded(id);
  const knownIds = new Set([...origins.values()].map((origin) => origin.id));
  const earlier = new Set(repair.before.layout.boxes.filter((box) => !isTask(box)).map(idAndTitle));
  let next = boxes.reduce((most, { id }) => (id !== null && isFresh(id) ? Math.max(most, idNumber(id)) : most), floor);
  const kept = new Set<string>();
  const renamed = new Map<string, string>();
  repair.edit((rewrite) => {
    for (const box of boxes) {
      const origin = origins.get(box);
      const { id } = box;
      if (!origin && (!isTask(box) || id === null)) continue;
      const mayKeep =
        id !== null &&
        !knownIds.has(id) &&
        !kept.has(id) &&
        (isFresh(id) || (earlier.has(idAndTitle(box)) && !ids.isLanded(id)));
      const settled = origin?.id ?? (mayKeep || id === null || origin?.mark === 'ticked' ? id : idFromNumber(++next));
      if (settled === null) continue;
      if (settled === id) kept.add(id);
      else {
        rewrite.replace(box.line, (text) => withId(text, id, settled));
        if (id !== null && !renamed.has(id)) renamed.set(id, settled);
        repair.report(origin?.id ? 'Put back the id of' : 'Gave a new id to what was added as', origin ?? box);
      }
    }
    for (const id of kept) renamed.delete(id);
    for (const box of boxes) if (mayRewire(box)) rewire(box, (id) => renamed.get(id) ?? id, rewrite);
  });
}

export function highestBefore({ before, ids }: Repair): number {
  return Math.max(ids.highestUsed, highestId(before));
}

/** Maps the ids that a task waits for; `null` drops one. */
export function rewire(box: Box, map: (id: string) => string | null, rewrite: Rewrite): void {
  for (const field of box.fields) {
    if (field.name !== 'after' || field.values.every((id) => map(id) === id)) continue;
    const ids = field.values.flatMap((id) => map(id) ?? []);
    if (ids.length === 0) rewrite.remove(field);
    else rewrite.setContent(field.line, `after: ${ids.join(', ')}`).remove({ line: field.line + 1, end: field.end });
  }
}

/** A step with an id would show as a finished task, with no commit of its own, once its task is ticked. */
export function stripStepIds(repair: Repair): void {
  const earlier = new Set(repair.before.layout.boxes.filter((box) => box.role === 'step' && box.id).map(idAndTitle));
  repair.edit((rewrite) => {
    for (const box of repair.boxes) {
      if (box.role !== 'step' || box.id === null || earlier.has(idAndTitle(box))) continue;
      const title = /^\W*T-?\d/i.test(box.title) ? `note: ${box.title}` : asNote(box.title);
      rewrite.setContent(box.line, `[${box.mark === 'ticked' ? 'x' : ' '}] ${title}`);
      repair.report('Steps have no ids: removed', box);
    }
  });
}

export function isNew(repair: Repair, box: Box): boolean {
  return isUnfinished(box) && !repair.origins.has(box);
}
