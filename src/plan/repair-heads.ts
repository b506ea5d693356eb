import { boxesUnder } from './edit.ts';
import { lineContent } from './lines.ts';
import { sameTitle, titleKey } from './match.ts';
import type { Box } from './outline.ts';
import { isUnfinished } from './parse.ts';
import type { Repair } from './repair.ts';
import { blockOf, planLine, type Rewrite } from './rewrite.ts';

/** Puts back the ticks of known tasks, and the first lines of those that `isFixed`. `claimed` goes unreported. */
export function restoreHeads(repair: Repair, isFixed: (origin: Box) => boolean, claimed?: Box): void {
  const { before, origins } = repair;
  repair.edit((rewrite) => {
    for (const [box, origin] of origins) {
      const isReworded = !sameTitle(box, origin) && isFixed(origin);
      const isRemarked = box.mark !== origin.mark && (box.mark !== 'dropped' || isFixed(origin));
      if (isReworded) repair.report('Put back the title of', origin);
      if (isRemarked && !(origin === claimed && box.mark === 'ticked')) repair.report(markUndone(box, origin), origin);
      if (isReworded) rewrite.setContent(box.line, lineContent(planLine(before, origin.line)));
      else if (isRemarked) rewrite.setTick(box.line, origin.mark === 'ticked');
      if (box.mark !== 'ticked' || origin.mark !== 'open') continue;
      liftFollowUps(repair, box, origin, rewrite);
      if (origin !== claimed) reopenSteps(repair, box, origin, rewrite);
    }
  });
}

function markUndone(box: Box, origin: Box): string {
  if (origin.mark === 'ticked') return 'Put back the tick of';
  return box.mark === 'ticked' ? 'Removed the unverified tick of' : 'Reopened the crossed-out';
}

/** Open boxes added under a ticked task are tasks. With the tick gone they would be steps, and be ticked with it later. */
function liftFollowUps(repair: Repair, box: Box, origin: Box, rewrite: Rewrite): void {
  const steps = new Set(boxesUnder(repair.before, origin).map(titleKey));
  for (const inner of boxesUnder(repair.plan, box)) {
    if (inner.owner !== box.line || !isUnfinished(inner)) continue;
    if (repair.origins.has(inner) || !steps.has(titleKey(inner)))
      rewrite.remove(inner).place(blockOf(repair.plan, inner), 'after', box);
  }
}

function reopenSteps(repair: Repair, box: Box, origin: Box, rewrite: Rewrite): void {
  const open = new Set(
    boxesUnder(repair.before, origin).flatMap((step) => (step.mark === 'open' ? titleKey(step) : [])),
  );
  for (const step of boxesUnder(repair.plan, box)) {
    if (step.mark === 'ticked' && open.has(titleKey(step))) rewrite.setTick(step.line, false);
  }
}
