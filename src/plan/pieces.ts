import { diffArrays } from 'diff';
import { withTick } from './head.ts';
import type { Box } from './outline.ts';
import { pair } from './pair.ts';
import { isTask, type Plan } from './parse.ts';

/** Lines that are compared, added and removed as one. */
export interface Piece {
  key: string;
  /** From 0, without `end`. */
  line: number;
  end: number;
  box: Box | null;
}

const MOST_DIFFERENCES = 3000;

export function taskLabel(task: Box): string {
  return task.id ?? `"${task.title}"`;
}

/** The prose of a plan, and each outermost task as a whole. */
export function outlinePieces(plan: Plan): Piece[] {
  const tasks = plan.layout.boxes.filter((box) => isTask(box) && box.owner === null);
  const whole = tasks.map((box) => ({ key: `\0${taskLabel(box)}`, line: box.line, end: box.end, box }));
  return fill(plan, 0, plan.layout.lines.length, whole);
}

/** The notes and steps of a task, without its fields and the tasks under it. A step is the same ticked or not. */
export function notePieces(plan: Plan, task: Box, under: Box[]): Piece[] {
  const skipped = [...task.fields, ...under.filter(isTask)].map(({ line, end }) => ({
    key: '\0',
    line,
    end,
    box: null,
  }));
  const steps = under
    .filter((box) => !isTask(box))
    .map((box) => ({ key: withTick(lineTexts(plan, box)[0] ?? '', false), line: box.line, end: box.line + 1, box }));
  return fill(plan, task.line + 1, task.end, [...steps, ...skipped]).filter(({ key }) => key !== '\0');
}

export function lineTexts(plan: Plan, { line, end }: { line: number; end: number }): string[] {
  return plan.layout.lines.slice(line, end).map(({ text }) => text);
}

/** Covers a range with the known pieces, and else with a piece for each line, block of code or comment. */
function fill(plan: Plan, first: number, end: number, known: Piece[]): Piece[] {
  const starts = new Map(known.map((piece) => [piece.line, piece]));
  const pieces: Piece[] = [];
  for (let line = first; line < end; line = pieces.at(-1)?.end ?? end) {
    const range = { line, end: line + (plan.layout.lines[line]?.opens?.length ?? 1) };
    pieces.push(starts.get(line) ?? { ...range, key: lineTexts(plan, range).join('\n'), box: null });
  }
  return pieces;
}

/** For each piece of one list, the piece that it is in the other. */
export function align(from: Piece[], to: Piece[]): Map<Piece, Piece> {
  const sharedWith = (pieces: Piece[], others: Piece[]) => {
    const keys = new Set(others.map(({ key }) => key));
    return pieces.filter(({ key }) => keys.has(key));
  };
  const [left, right] = [sharedWith(from, to), sharedWith(to, from)];
  const keysOf = (pieces: Piece[]) => pieces.map(({ key }) => key);
  const changes = diffArrays(keysOf(left), keysOf(right), { maxEditLength: MOST_DIFFERENCES }) ?? [];
  const pairs = new Map<Piece, Piece>();
  let [here, there] = [0, 0];
  for (const { added, removed, count } of changes) {
    for (let step = 0; step < count; step++) {
      const [one, other] = [added ? undefined : left[here++], removed ? undefined : right[there++]];
      if (one && other) pairs.set(one, other);
    }
  }
  const taken = new Set(pairs.values());
  const [gone, come] = [left.filter((piece) => !pairs.has(piece)), right.filter((piece) => !taken.has(piece))];
  const moved = pair(gone, come, [({ key }) => (key.trim() ? key : null)]);
  return new Map([...pairs, ...moved]);
}
