import { type Line, scanLines } from './lines.ts';
import type { Box } from './outline.ts';
import type { Plan } from './parse.ts';

export type Reading = Omit<Plan, 'text'>;

/**
 * Reads a changed plan from the last seam before the changes to the first after them, and takes the rest from `earlier`.
 * The answer is `null` if the changes reach beyond that, as an unclosed fence or a new heading does.
 */
export function reread(earlier: Reading, split: string[], read: (lines: Line[]) => Reading): Reading | null {
  const { lines, boxes } = earlier.layout;
  const growth = split.length / 2 - lines.length;
  const [firstChange, changesEnd] = changedRange(lines, split, growth);
  const opening = boxes.findLast((box) => box.line < firstChange && isSeam(box, lines));
  const closing = boxes.find((box) => box.line >= changesEnd && isSeam(box, lines));
  if (!opening && !closing) return null;

  const { line: first, headings } = opening ?? { line: 0, headings: [] };
  const end = closing?.line ?? lines.length;
  // Copied, as a slice would keep its whole text in memory: one more for each edit of a long run.
  const changed = structuredClone(split.slice(2 * first, 2 * (end + growth + 1)));
  const middle = read([...headings, ...scanLines(changed)]);
  const middleEnd = headings.length + end + growth - first;
  if (closing && !endsInSeam(middle, middleEnd, closing.headings)) return null;

  const whole = joined([
    moved(earlier, 0, first, 0),
    moved(middle, headings.length, middleEnd, first - headings.length),
    moved(earlier, end, lines.length, growth),
  ]);
  const [top] = whole.layout.lines;
  const mayOpenFrontMatter = top?.text.startsWith('---') && top.kind !== 'verbatim';
  return mayOpenFrontMatter ? null : whole;
}

/** A task in the margin and under no other. Of all that stands before it, only its headings bear on what follows. */
function isSeam({ role, owner, line }: Box, lines: Line[]): boolean {
  return role === 'task' && owner === null && lines[line]?.isFreshStart === true;
}

function endsInSeam({ layout: { lines, boxes } }: Reading, at: number, headings: Line[]): boolean {
  const last = boxes.at(-1);
  return last?.line === at && isSeam(last, lines) && JSON.stringify(last.headings) === JSON.stringify(headings);
}

/** From the first of the earlier lines that has changed to just past the last. */
function changedRange(lines: Line[], split: string[], growth: number): [number, number] {
  const standsAt = (line: Line | undefined, at: number) =>
    line !== undefined && line.text === split[2 * at] && line.eol === split[2 * at + 1];
  let [first, end] = [0, lines.length];
  while (standsAt(lines[first], first)) first++;
  while (end > first && end + growth > first && standsAt(lines[end - 1], end - 1 + growth)) end--;
  return [first, end];
}

/** What was read from `first` to `end`, as it reads `by` lines further down. */
function moved({ tasks, passedOver, layout }: Reading, first: number, end: number, by: number): Reading {
  const within = <T extends { line: number }>(items: T[], countedFrom: number, move: (item: T) => T) => {
    const some = items.filter(({ line }) => line >= first + countedFrom && line < end + countedFrom);
    return by === 0 ? some : some.map(move);
  };
  const moveLine = <T extends { line: number }>(item: T) => ({ ...item, line: item.line + by });
  const moveBox = (box: Box): Box => ({
    ...box,
    line: box.line + by,
    end: box.end + by,
    owner: box.owner === null ? null : box.owner + by,
    fields: box.fields.map((field) => ({ ...field, line: field.line + by, end: field.end + by })),
  });
  return {
    tasks: within(tasks, 1, moveLine),
    passedOver: within(passedOver, 1, moveLine),
    layout: { lines: layout.lines.slice(first, end), boxes: within(layout.boxes, 0, moveBox) },
  };
}

function joined(parts: Reading[]): Reading {
  const all = <T>(listOf: (part: Reading) => T[]) => new Array<T>().concat(...parts.map(listOf));
  return {
    tasks: all(({ tasks }) => tasks),
    passedOver: all(({ passedOver }) => passedOver),
    layout: { lines: all(({ layout }) => layout.lines), boxes: all(({ layout }) => layout.boxes) },
  };
}
