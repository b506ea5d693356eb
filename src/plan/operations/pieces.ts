import { diffArrays } from 'diff';
import type { Field } from '../fields.ts';
import { withTick } from '../head.ts';
import { type LineRange, lineContent } from '../lines.ts';
import { fieldKey, type Origins, taskName } from '../match.ts';
import type { Box } from '../outline.ts';
import { pair } from '../pair.ts';
import { type Plan, taskBoxes } from '../parse.ts';

/** Lines that are compared, added and removed as one. A `text` is a block of code, a comment, or any single line. */
export type Piece = LineRange & {
  /** Equal for the same piece in two versions of a plan, whatever its bullet, indentation or tick. */
  key: string;
} & (
    | { kind: 'task'; box: Box; parts: Piece[] }
    | { kind: 'head' | 'step'; box: Box }
    | { kind: 'field'; field: Field }
    | { kind: 'text' }
  );

export type TaskPiece = Piece & { kind: 'task' };

/** Lists that differ in more places are not searched for a common order, as that takes quadratic time. */
const MOST_DIFFERENCES = 2000;

/**
 * Splits a plan into tasks and the text between them. A task that is nested under another is a piece of its own, and
 * ends the outer one. With `origins`, each task gets the key that it has in the earlier plan.
 */
export function piecesOf(plan: Plan, origins?: Origins): Piece[] {
  const { lines, boxes } = plan.layout;
  const boxAt = new Map(boxes.map((box) => [box.line, box]));
  const textAt = (line: number): Piece => {
    const end = line + (lines[line]?.opens?.length ?? 1);
    const key = lines.slice(line, end).map(lineContent).join('\n');
    const box = boxAt.get(line);
    return box ? { kind: 'step', key: withTick(key, false), line, end, box } : { kind: 'text', key, line, end };
  };
  const cover = (first: number, end: number, known: Piece[]): Piece[] => {
    const knownAt = new Map(known.map((piece) => [piece.line, piece]));
    const pieces: Piece[] = [];
    for (let line = first; line < end; line = pieces.at(-1)?.end ?? end) pieces.push(knownAt.get(line) ?? textAt(line));
    return pieces;
  };
  const tasks = taskBoxes(plan).map((box, at, all): Piece => {
    const { line } = box;
    const end = Math.min(box.end, all[at + 1]?.line ?? box.end);
    const origin = origins ? origins.get(box) : box;
    const head: Piece = { kind: 'head', key: '\0', line, end: line + 1, box };
    const parts = cover(line, end, [head, ...box.fields.map(fieldPiece)]);
    return { kind: 'task', key: `\0${origin?.line ?? taskName(box)}`, line, end, box, parts };
  });
  return cover(0, lines.length, tasks);
}

function fieldPiece(field: Field): Piece {
  return { kind: 'field', key: `\0${fieldKey(field)}`, line: field.line, end: field.end, field };
}

/** Finds each piece of one list in another. The `moved` ones are in both, but out of order with the rest. */
export function align(from: Piece[], to: Piece[]): Record<'inOrder' | 'moved', Map<Piece, Piece>> {
  const keysOf = (pieces: Piece[]) => pieces.map(({ key }) => key);
  const [fromKeys, toKeys] = [new Set(keysOf(from)), new Set(keysOf(to))];
  const [left, right] = [from.filter(({ key }) => toKeys.has(key)), to.filter(({ key }) => fromKeys.has(key))];
  const runs = diffArrays(keysOf(left), keysOf(right), { maxEditLength: MOST_DIFFERENCES }) ?? [];
  const inOrder = new Map<Piece, Piece>();
  let [leftAt, rightAt] = [0, 0];
  for (const { added, removed, count } of runs) {
    for (let step = 0; step < count; step++) {
      const [one, other] = [added ? undefined : left[leftAt++], removed ? undefined : right[rightAt++]];
      if (one && other) inOrder.set(one, other);
    }
  }
  const taken = new Set(inOrder.values());
  const [lost, free] = [left.filter((piece) => !inOrder.has(piece)), right.filter((piece) => !taken.has(piece))];
  return { inOrder, moved: pair(lost, free, [({ key }) => key || null]) };
}
