import MarkdownIt from 'markdown-it';
import { groupBy } from '../group-by.ts';
import { oneLine } from '../text.ts';
import type { Box } from './outline.ts';
import { isTask, type Plan } from './parse.ts';

/** For a box of a later plan, the task of the earlier plan that it is. */
export type Origins = Map<Box, Box>;

const markdown = new MarkdownIt('commonmark', { html: false });

/**
 * Prose as it shows, which a Markdown formatter's changes to emphasis, escapes and spaces leave alone. A project's
 * checks may insist on that formatter for the plan too.
 */
export function rendered(text: string): string {
  return markdown.renderInline(oneLine(text));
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
  const origins: Origins = new Map();
  const neverTasks = new Set(before.layout.boxes.filter((box) => !isTask(box) && box.id !== null).map(idAndTitle));
  const candidates = later.layout.boxes.filter(isCandidate);
  const tasks = candidates.filter(isTask);
  const displaced = candidates.filter((box) => !isTask(box) && box.id !== null && !neverTasks.has(idAndTitle(box)));
  let missing = before.layout.boxes.filter(isTask);

  const pair = (boxes: Box[], keyOf: (box: Box) => string | null, fits = (_box: Box, _origin: Box) => true) => {
    if (missing.length === 0) return;
    const free: Map<string | null, Box[]> = groupBy(boxes.toReversed(), (box) =>
      origins.has(box) ? null : keyOf(box),
    );
    missing = missing.filter((origin) => {
      const waiting = free.get(keyOf(origin));
      const box = waiting?.at(-1);
      if (!box || !fits(box, origin)) return true;
      waiting?.pop();
      origins.set(box, origin);
      return false;
    });
  };

  pair(tasks, (box) => `${box.mark} ${box.id} ${box.title}`);
  pair([...tasks, ...displaced], idAndTitle);
  pair(tasks, (box) => `${box.mark} ${titleKey(box)}`, hasTitle);
  pair(tasks, titleKey, hasTitle);
  // An open box with a finished task's id and another title is other work.
  pair(
    [...tasks, ...displaced],
    (box) => box.id,
    (box, origin) => origin.mark === 'open' || box.mark === 'ticked',
  );
  return origins;
}

export function idAndTitle(box: Box): string {
  return `${box.id} ${titleKey(box)}`;
}

function hasTitle(box: Box): boolean {
  return box.title !== '';
}
