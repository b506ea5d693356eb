import { addBlocks, boxesUnder } from './edit.ts';
import { withTick } from './head.ts';
import { contentOf } from './lines.ts';
import { titleKey } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished } from './parse.ts';
import type { Repair } from './repair.ts';
import { type Block, blockOf, lineAt, type Rewrite } from './rewrite.ts';
import { waitsOf } from './validate.ts';

/** Puts back the ticks of known tasks, and the first lines of those that `isFixed`. `claimed` goes unreported. */
export function restoreHeads(repair: Repair, isFixed: (origin: Box) => boolean, claimed?: Box): void {
  const { before, origins } = repair;
  repair.edit((rewrite) => {
    for (const [box, origin] of origins) {
      const isReworded = box.title !== origin.title && isFixed(origin);
      const isRemarked = box.mark !== origin.mark && (box.mark !== 'dropped' || isFixed(origin));
      if (isReworded) repair.report('Put back the title of', origin);
      if (isRemarked && !(origin === claimed && box.mark === 'ticked')) repair.report(markUndone(box, origin), origin);
      if (isReworded) rewrite.setContent(box.line, contentOf(lineAt(before, origin.line)));
      else if (isRemarked) rewrite.replace(box.line, (text) => withTick(text, origin.mark === 'ticked'));
      if (box.mark === 'ticked' && origin.mark === 'open') liftFollowUps(repair, box, origin, rewrite);
    }
  });
}

function markUndone(box: Box, origin: Box): string {
  if (origin.mark === 'ticked') return 'Put back the tick of';
  return box.mark === 'ticked' ? 'Removed the unverified tick of' : 'Reopened what was crossed out';
}

/** New open boxes under a ticked task are tasks. With the tick gone they would be steps, and be ticked with it later. */
function liftFollowUps(repair: Repair, box: Box, origin: Box, rewrite: Rewrite): void {
  const steps = new Set(boxesUnder(repair.before, origin).map(titleKey));
  for (const inner of boxesUnder(repair.plan, box)) {
    if (inner.owner !== box.line || !isUnfinished(inner) || repair.origins.has(inner)) continue;
    if (!steps.has(titleKey(inner))) rewrite.remove(inner).place(blockOf(repair.plan, inner), 'after', box);
  }
}

/**
 * Writes back, as they stood, the vanished tasks that `mustStay`, and pruned ones that a task waits for and that no
 * commit records.
 */
export function restoreVanished(repair: Repair, mustStay: (origin: Box) => boolean, why: string): void {
  const earlier = repair.before.layout.boxes.filter(isTask);
  const placesNow = () => new Map([...repair.origins].filter(([box]) => isTask(box)).map(([box, was]) => [was, box]));
  const present = placesNow();
  const missing = earlier.filter((origin) => !present.has(origin));
  if (missing.length === 0) return;
  const waiting = [...repair.boxes.filter(isUnfinished), ...earlier.filter(mustStay)];
  const awaited = new Set(waiting.flatMap(waitsOf).map((wait) => wait.id));
  const isAwaited = ({ id, mark }: Box) =>
    mark === 'ticked' && id !== null && awaited.has(id) && !repair.ids.isLanded(id);
  const lost = new Set(missing.filter((origin) => mustStay(origin) || isAwaited(origin)));
  if (lost.size === 0) return;
  for (const origin of lost) repair.report(mustStay(origin) ? why : 'Put back what another task waits for', origin);
  repair.edit((rewrite) => {
    for (const [box, origin] of repair.origins) if (lost.has(origin)) rewrite.remove(box);
  });
  const places = placesNow();
  if (places.size > 0) repair.edit((rewrite) => placeAmong(repair, earlier, lost, places, rewrite));
  else {
    const blocks = [...lost].map((origin) => blockAsItStood(repair, origin));
    repair.plan = addBlocks(repair.plan, blocks, 'first');
  }
}

/** Each lost task goes next to its nearest surviving neighbour, by choice one in its own section. */
function placeAmong(repair: Repair, earlier: Box[], lost: Set<Box>, places: Map<Box, Box>, rewrite: Rewrite): void {
  let previous: Box | undefined;
  let run: Box[] = [];
  for (const next of [...earlier, undefined]) {
    if (next && lost.has(next)) run.push(next);
    if (next && !places.has(next)) continue;
    for (const origin of run) {
      const fitsNext = next?.section === origin.section && next.owner === origin.owner;
      const fitsPrevious = previous?.section === origin.section && previous.owner === origin.owner;
      const neighbour = !previous || (fitsNext && !fitsPrevious) ? next : previous;
      const sibling = neighbour && places.get(neighbour);
      if (sibling) rewrite.place(blockAsItStood(repair, origin), neighbour === next ? 'before' : 'after', sibling);
    }
    previous = next;
    run = [];
  }
}

/** Without the tasks under it, which are put back on their own account. */
function blockAsItStood({ before }: Repair, origin: Box): Block {
  return blockOf(before, origin, boxesUnder(before, origin).find(isTask)?.line);
}
