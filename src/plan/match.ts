import { prose } from '../formats/markdown.ts';
import { oneLine } from '../formats/text.ts';
import { type Field, isProse } from './fields.ts';
import type { Box } from './outline.ts';
import { pair } from './pair.ts';
import { isTask, type Plan } from './parse.ts';

/** Maps a box of a later plan to the same task in an earlier plan. */
export type Origins = Map<Box, Box>;

/**
 * Text as it is rendered, which stays the same when a Markdown formatter changes emphasis, escapes or spaces. A
 * project's checks may require that formatter for the plan too.
 */
function rendered(text: string): string {
  return prose.renderInline(oneLine(text));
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
 * If `isCandidate` admits boxes that are not tasks, those need the id, as steps and criteria often repeat a title.
 */
export function matchTasks(before: Plan, later: Plan, isCandidate: (box: Box) => boolean = isTask): Origins {
  const neverTasks = new Set(before.layout.boxes.filter((box) => !isTask(box) && box.id !== null).map(idAndTitle));
  const candidates = later.layout.boxes.filter(isCandidate);
  const demoted = candidates.filter((box) => !isTask(box) && box.id !== null && !neverTasks.has(idAndTitle(box)));
  const isTitledTask = (box: Box) => isTask(box) && box.title !== '';
  const successors = pair(
    before.layout.boxes.filter(isTask),
    [...candidates.filter(isTask), ...demoted],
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
    // An open box with a finished task's id and another title is a new task that reuses the id.
    const reusesId = origin.mark === 'ticked' && box.mark !== 'ticked' && titleKey(box) !== titleKey(origin);
    if (!reusesId) origins.set(box, origin);
  }
  return origins;
}

export function idAndTitle(box: Box): string {
  return `${box.id} ${titleKey(box)}`;
}

/** A task's id, or else its quoted title. */
export function taskName({ id, title }: Box): string {
  return id ?? `"${title}"`;
}

/** Equal for two fields that say the same, however they are formatted. */
export function fieldKey({ name, values, fault }: Field): string {
  const text = values.join('\n');
  return `${name}:${isProse(name) ? rendered(text) : text}${fault ?? ''}`;
}
