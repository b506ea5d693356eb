import type { Field } from '../fields.ts';
import { fieldKey, matchTasks, sameTitle } from '../match.ts';
import type { Box } from '../outline.ts';
import { isUnfinished, type Plan } from '../parse.ts';
import { textsOf } from '../rewrite.ts';
import { awaitedIds } from '../validate.ts';
import { align, type Piece, piecesOf, type TaskPiece } from './pieces.ts';

/** What an edit does to the text: `from` alone is removed, `to` alone is added, and both mean a change or a move. */
interface TextChange {
  /** In the given plan. */
  from?: Piece;
  /** In the edited plan. */
  to?: Piece;
  /** The task of the given plan that the edit is inside of, if any. */
  parent?: TaskPiece;
  /** Where an added or moved piece goes: before this piece of the given plan, or last in its parent or the plan. */
  before?: Piece | 'end';
}

/** One edit to a plan. `task` is the task as it was given, except in `add-task`. */
export type Operation = TextChange &
  (
    | { kind: 'add-task' | 'move-task' | 'tick' | 'untick' | 'cross-out' | 'renumber' | 'retitle'; task: Box }
    /** `isAwaited` says that an unfinished task of the edited plan still waits for it. */
    | { kind: 'remove-task'; task: Box; isAwaited: boolean }
    | { kind: 'add-field' | 'remove-field' | 'move-field'; task: Box; field: Field }
    /**
     * Changes which questions are answered, or how. It has no text of its own, as it follows from the fields' order.
     */
    | { kind: 'change-answers'; task: Box }
    /** Steps count as notes. To reformat is to change how a line of a task looks, but not what it says. */
    | { kind: 'edit-note' | 'reformat'; task: Box }
    | { kind: 'edit-prose'; task?: undefined }
  );

export interface Edits {
  given: Plan;
  edited: Plan;
  /** The pieces of the given plan, and where each of them and of their parts is in the edited one. */
  pieces: Piece[];
  places: Map<Piece, Piece>;
  operations: Operation[];
}

/** Reads the difference between two versions of a plan as a list of operations. */
export function readEdits(given: Plan, edited: Plan, pieces = piecesOf(given)): Edits {
  const awaited = awaitedIds(edited.layout.boxes.filter(isUnfinished));
  const places = new Map<Piece, Piece>();
  const operations: Operation[] = [];
  const readList = (was: Piece[], now: Piece[], parent?: TaskPiece) => {
    for (const { from, to, before } of compare(was, now)) {
      if (from && to) places.set(from, to);
      const isSameText = from && to && textsOf(given, from).join('\n') === textsOf(edited, to).join('\n');
      const isPairOfTasks = from?.kind === 'task' && to?.kind === 'task';
      if (before || !(isSameText || isPairOfTasks)) operations.push(classify({ from, to, parent, before }, awaited));
      if (!isPairOfTasks) continue;
      readList(from.parts, to.parts, from);
      if (answeredKey(from.box) !== answeredKey(to.box)) operations.push({ kind: 'change-answers', task: from.box });
    }
  };
  readList(pieces, piecesOf(edited, matchTasks(given, edited)));
  return { given, edited, pieces, places, operations };
}

/** A change for every piece of either list. One that has stayed in its place has `from` and `to`, but no `before`. */
function compare(given: Piece[], edited: Piece[]): TextChange[] {
  const { inOrder, moved } = align(edited, given);
  let next: Piece | 'end' = 'end';
  const changes = edited.toReversed().map((to): TextChange => {
    const from = inOrder.get(to);
    if (from) next = from;
    return from ? { from, to } : { from: moved.get(to), to, before: next };
  });
  const kept = new Set([...inOrder.values(), ...moved.values()]);
  return [...changes.reverse(), ...given.filter((piece) => !kept.has(piece)).map((from) => ({ from }))];
}

function classify(change: TextChange, awaited: Set<string | null>): Operation {
  const { from, to, parent, before } = change;
  const piece = from ?? to;
  if (piece?.kind === 'task') {
    if (!to) return { ...change, kind: 'remove-task', task: piece.box, isAwaited: awaited.has(piece.box.id) };
    return { ...change, kind: from ? 'move-task' : 'add-task', task: piece.box };
  }
  if (!parent) return { ...change, kind: 'edit-prose' };
  const task = parent.box;
  const isInPlace = from && to && !before;
  if (to?.kind === 'head') return { ...change, kind: headChange(task, to.box), task };
  if (piece?.kind === 'field' && !isInPlace) {
    return { ...change, kind: !from ? 'add-field' : !to ? 'remove-field' : 'move-field', task, field: piece.field };
  }
  // Once its task is ticked, a step with an id would read as a finished task.
  if (!from && to?.kind === 'step' && to.box.role === 'step' && to.box.id) return { ...change, kind: 'renumber', task };
  const togglesStep = from?.kind === 'step' && to?.kind === 'step' && from.box.mark !== to.box.mark;
  return { ...change, kind: (isInPlace && !togglesStep) || piece?.key === '' ? 'reformat' : 'edit-note', task };
}

/** The most serious change to a task's first line. */
export function headChange(task: Box, edited: Box) {
  if (task.mark === 'ticked' && edited.mark !== 'ticked') return 'untick';
  if (task.mark !== edited.mark) return edited.mark === 'ticked' ? 'tick' : 'cross-out';
  if (task.id !== null && edited.id !== task.id) return 'renumber';
  return sameTitle(task, edited) ? 'reformat' : 'retitle';
}

/** An unfinished task's questions and answers, up to its last answer. */
export function answered(task: Box): Field[] {
  const dialogue = isUnfinished(task) ? task.fields.filter(({ name }) => name === 'question' || name === 'answer') : [];
  return dialogue.slice(0, dialogue.findLastIndex(({ name }) => name === 'answer') + 1);
}

function answeredKey(task: Box): string {
  return answered(task).map(fieldKey).join('\n');
}
