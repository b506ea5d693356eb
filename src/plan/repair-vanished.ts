import { addBlocks, boxesUnder } from './edit.ts';
import { type Box, headingText } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import { lineTexts } from './pieces.ts';
import type { Repair } from './repair.ts';
import { type Block, blockOf } from './rewrite.ts';
import { waitsOf } from './validate.ts';

/**
 * Writes back, as they stood, the vanished tasks that `mustStay`. A finished one comes back if it was made a step, or
 * if a task waits for it and no commit records it.
 */
export function restoreVanished(repair: Repair, mustStay: (origin: Box) => boolean, why: string): void {
  const earlier = repair.before.layout.boxes.filter(isTask);
  const present = survivors(repair);
  const missing = earlier.filter((origin) => !present.has(origin));
  if (missing.length === 0) return;
  const waiting = [...repair.boxes.filter(isUnfinished), ...earlier.filter(mustStay)];
  const awaited = new Set(waiting.flatMap(waitsOf).map((wait) => wait.id));
  const isNeeded = ({ id, mark }: Box) =>
    mark === 'ticked' && id !== null && awaited.has(id) && !repair.ids.isLanded(id);
  const madeSteps = new Set([...repair.origins].flatMap(([box, origin]) => (box.role === 'step' ? origin : [])));
  const isBuried = (origin: Box) => origin.mark === 'ticked' && madeSteps.has(origin);
  const lost = new Set(missing.filter((origin) => mustStay(origin) || isNeeded(origin) || isBuried(origin)));
  if (lost.size === 0) return;
  for (const origin of lost) repair.report(mustStay(origin) ? why : 'Put back the finished', origin);
  repair.edit((rewrite) => {
    for (const [box, origin] of repair.origins) if (lost.has(origin)) rewrite.remove(box);
  });
  refillSections(repair, lost);
  if (lost.size > 0) placeByNeighbours(repair, earlier, lost);
}

/** For a task of the earlier plan, the task that it is now. */
function survivors(repair: Repair): Map<Box, Box> {
  return new Map([...repair.origins].filter(([box]) => isTask(box)).map(([box, origin]) => [origin, box]));
}

/** Puts tasks back under their heading where it has none left, and takes them off `lost`. */
function refillSections(repair: Repair, lost: Set<Box>): void {
  const headings = emptiedHeadings(repair.plan);
  repair.edit((rewrite) => {
    for (const origin of lost) {
      const at = headings.get(origin.section) ?? null;
      if (at === null || origin.owner !== null) continue;
      rewrite.insert(at, lineTexts(repair.before, { line: origin.line, end: ownEnd(repair.before, origin) }));
      lost.delete(origin);
    }
  });
}

/** By name, the line at which the list of a heading without boxes would start; `null` if the name is not unique. */
function emptiedHeadings({ layout: { lines, boxes } }: Plan): Map<string | null, number | null> {
  const headings = new Map<string | null, number | null>();
  lines.forEach((line, at) => {
    if (line.kind !== 'heading') return;
    let start = at + 1;
    while (lines[start]?.kind === 'text' || lines[start]?.kind === 'rule') start++;
    if (lines[start]?.kind === 'blank') start++;
    headings.set(headingText(line), headings.has(headingText(line)) ? null : start);
  });
  for (const box of boxes) headings.delete(box.section);
  return headings;
}

/** Each lost task goes next to its nearest surviving neighbour, by choice one in its own section. */
function placeByNeighbours(repair: Repair, earlier: Box[], lost: Set<Box>): void {
  const places = survivors(repair);
  const blockAsItStood = (origin: Box): Block => blockOf(repair.before, origin, ownEnd(repair.before, origin));
  if (places.size === 0) {
    repair.plan = addBlocks(repair.plan, [...lost].map(blockAsItStood), 'first');
    return;
  }
  let previous: Box | undefined;
  let run: Box[] = [];
  repair.edit((rewrite) => {
    for (const next of [...earlier, undefined]) {
      if (next && lost.has(next)) run.push(next);
      if (next && !places.has(next)) continue;
      for (const origin of run) {
        const goesBefore = !previous || (isBeside(origin, next) && !isBeside(origin, previous));
        const neighbour = goesBefore ? next : previous;
        const sibling = neighbour && places.get(neighbour);
        if (sibling) rewrite.place(blockAsItStood(origin), goesBefore ? 'before' : 'after', sibling);
      }
      previous = next;
      run = [];
    }
  });
}

function isBeside(box: Box, other: Box | undefined): boolean {
  return other?.section === box.section && other.owner === box.owner;
}

/** Short of the tasks under it, which are put back on their own account. */
function ownEnd(plan: Plan, box: Box): number {
  return boxesUnder(plan, box).find(isTask)?.line ?? box.end;
}
