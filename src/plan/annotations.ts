// A plan that vralphy did not write has two texts. The author's is the file, in which only ticks change. The annotated
// one also has vralphy's ids, reasons, notes and added tasks, and is what every command reads.

import { addBlocks, dropTask } from './edit.ts';
import { withId, withTick } from './head.ts';
import { matchTasks, titleKey } from './match.ts';
import type { Box } from './outline.ts';
import { missingFrom, pair } from './pair.ts';
import { boxesUnder, isTask, isUnfinished, type Plan, taskBoxes } from './parse.ts';
import { blockOf, insertionPoint, planLine, Rewrite } from './rewrite.ts';

/** The author's text, with the ticks of the annotated plan and nothing else of it. */
export function withTicksOf(annotated: Plan, author: Plan): string {
  const keys = [(box: Box) => `${box.id} ${box.section} ${titleKey(box)}`, titleKey];
  const open = new Set<number | null>(annotated.layout.boxes.filter(isUnfinished).map(({ line }) => line));
  const rewrite = new Rewrite(author);
  for (const [box, twin] of pair(author.layout.boxes, annotated.layout.boxes, keys)) {
    const isTicked = twin.mark === 'ticked';
    // The steps of an open task may have been ticked by a builder whose work has not landed.
    if (isTicked && twin.role === 'step' && open.has(twin.owner)) continue;
    // A heading that is ticked by its steps has no box of its own.
    const hasBox = !box.isImplied || boxesUnder(author, box).every(({ mark }) => mark === 'ticked');
    if (hasBox && !(box.isImplied && twin.isImplied) && isTicked !== (box.mark === 'ticked'))
      rewrite.setTick(box.line, isTicked);
  }
  return rewrite.text();
}

/** Carries the annotations of the author's earlier text over to the present one. The present one has the ticks. */
export function carryAnnotations(earlier: Plan, annotated: Plan, present: Plan): Plan {
  const origins = matchTasks(earlier, annotated);
  const twins = new Map([...origins].map(([twin, origin]) => [origin, twin]));
  const rewrite = new Rewrite(present);
  const usedIds = new Set(present.layout.boxes.map(({ id }) => id));
  for (const [box, origin] of matchTasks(earlier, present)) {
    const twin = twins.get(origin);
    if (!twin) {
      dropTask(present, box, rewrite);
      continue;
    }
    const { id } = twin;
    if (box.id === null && id !== null && !usedIds.has(id))
      rewrite.editLine(box.line, (text) => withId(text, null, id));
    if (box.isImplied && !twin.isImplied) rewrite.setTick(box.line, box.mark === 'ticked');
    const [before, ours, now] = [ownLines(earlier, origin), ownLines(annotated, twin), ownLines(present, box)];
    const removed = new Set(missingFrom(ours, before, keyOf).map(keyOf));
    for (const line of now) if (removed.has(keyOf(line))) rewrite.remove({ line: line.at, end: line.at + 1 });
    const added = missingFrom(now, missingFrom(before, ours, keyOf), keyOf).map(({ text }) => text);
    if (added.length > 0) rewrite.insert(insertionPoint(present, box.line, box.end, box.end), added);
  }
  const titles = new Set(taskBoxes(present).map(titleKey));
  const addedTasks = taskBoxes(annotated).filter((box) => !origins.has(box) && !titles.has(titleKey(box)));
  const blocks = addedTasks.map((box) => {
    const { head, body } = blockOf(annotated, box);
    // The author has given its id to a task of their own, so it will get another.
    return { head: usedIds.has(box.id) ? head.replace(`${box.id} `, '') : head, body };
  });
  return addBlocks(rewrite.apply(), blocks, 'last');
}

/** Of some texts of the author's, the one that this annotated text was made from. The first wins a tie. */
export function closestTo(annotated: string, candidates: readonly string[]): string | undefined {
  const linesOf = (text: string) => text.split('\n').map((line) => withTick(line, false));
  const lines = linesOf(annotated);
  const distinct = [...new Set(candidates)];
  const distances = distinct.map(linesOf).map((own) => missingFrom(lines, own).length + missingFrom(own, lines).length);
  return distinct[distances.indexOf(Math.min(...distances))];
}

/** A task's lines below its first, without those of the tasks under it. */
function ownLines(plan: Plan, box: Box): { at: number; text: string }[] {
  const end = boxesUnder(plan, box).find(isTask)?.line ?? box.end;
  return Array.from({ length: end - box.line - 1 }, (_, offset) => {
    const at = box.line + 1 + offset;
    return { at, text: planLine(plan, at).text };
  });
}

function keyOf({ text }: { text: string }): string {
  return withTick(text, false);
}
