import { prose } from '../formats/markdown.ts';
import { oneLine } from '../formats/text.ts';
import type { Box } from './outline.ts';
import { pair } from './pair.ts';
import { isTask, type Plan } from './parse.ts';

/** For a box of a later plan, the task of the earlier plan that it is. */
export type Origins = Map<Box, Box>;

/**
 * Prose as it shows, which a Markdown formatter's changes to emphasis, escapes and spaces leave alone. A project's
 * checks may insist on that formatter for the plan too.
 */
export function rendered(text: string): string {
  return prose().renderInline(oneLine(text));
}

export function sameTitle(box: Box, other: Box): boolean {
  return box.title === other.title || rendered(box.typedTitle) === rendered(other.typedTitle);
}

export function titleKey(box: Box): string {
  return box.title
    .toLowerCase()
    .replace(/[\s\\*_`~]+/g, ' ')
    .trim();
}

/**
 * Finds the earlier tasks in a later plan: by id and title, then by title, which survives renumbering, then by id.
 * A box that is no longer a task is known by its id only, as steps and criteria often repeat a title.
 */
export function matchTasks(before: Plan, later: Plan, isCandidate: (box: Box) => boolean = () => true): Origins {
  const neverTasks = new Set(before.layout.boxes.filter((box) => !isTask(box) && box.id !== null).map(idAndTitle));
  const candidates = later.layout.boxes.filter(isCandidate);
  const displaced = candidates.filter((box) => !isTask(box) && box.id !== null && !neverTasks.has(idAndTitle(box)));
  const isTitledTask = (box: Box) => isTask(box) && box.title !== '';
  const successors = pair(
    before.layout.boxes.filter(isTask),
    [...candidates.filter(isTask), ...displaced],
    [
      (box) => (isTask(box) ? `${box.mark} ${box.id} ${box.title}` : null),
      idAndTitle,
      (box) => (isTitledTask(box) ? `${box.mark} ${titleKey(box)}` : null),
      (box) => (isTitledTask(box) ? titleKey(box) : null),
      (box) => box.id,
    ],
  );
  const origins: Origins = new Map();
  for (const [origin, box] of successors) {
    // An open box with a finished task's id and another title is other work.
    const isOtherWork = origin.mark === 'ticked' && box.mark !== 'ticked' && titleKey(box) !== titleKey(origin);
    if (!isOtherWork) origins.set(box, origin);
  }
  return origins;
}

export function idAndTitle(box: Box): string {
  return `${box.id} ${titleKey(box)}`;
}
