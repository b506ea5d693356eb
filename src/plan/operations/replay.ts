/**
 * Replays accepted operations on the trusted plan, which may have changed since the edited copy was handed out.
 * Markdown reads a line by its surroundings, so every result is parsed and compared with the trusted plan. It is used
 * only if its tasks differ by the replayed operations and by nothing else.
 */
import { groupBy } from '../../formats/group-by.ts';
import { addBlocks } from '../edit.ts';
import { isProse } from '../fields.ts';
import { fieldKey, taskName } from '../match.ts';
import type { Box } from '../outline.ts';
import type { Plan } from '../parse.ts';
import { blockOf, excerptOf, insertionPoint, Rewrite, textsOf } from '../rewrite.ts';
import type { Piece } from './pieces.ts';
import { answered, type Edits, type Operation, readEdits } from './read.ts';

/** The kinds of operation that leave every task's meaning as it is. */
const HARMLESS: Operation['kind'][] = ['edit-prose', 'edit-note', 'reformat', 'move-task', 'move-field'];

/** Yields the results that read as intended, best first. One that is not whole has left out some operations. */
export function* replay(
  edits: Edits,
  accepted: Operation[],
  trusted: Plan,
): Generator<{ plan: Plan; isWhole: boolean }> {
  const { given, edited } = edits;
  // The edited text also has what no operation stands for, such as a formatter's change of line ends.
  if (trusted.text === given.text && accepted.length === edits.operations.length) yield { plan: edited, isWhole: true };
  const others = readEdits(given, trusted, edits.pieces);
  const all = withoutConflicts(accepted, others);
  const inPlace = write(all, edited, others);
  if (readsAsIntended(inPlace, trusted, all)) yield { plan: inPlace, isWhole: true };

  // The new tasks go to the end of the list. Then the edits between tasks are left out, and then the notes as well.
  const additions = all.filter(({ kind }) => kind === 'add-task');
  const whole = (task: Box) => blockOf(edited, task);
  const fieldsOnly = (task: Box) => ({ ...whole(task), body: task.fields.flatMap((one) => excerptOf(edited, one)) });
  for (const [operations, blockFor, isWhole] of [
    [all.filter(({ kind }) => kind !== 'add-task'), whole, true],
    [all.filter(({ parent }) => parent), whole, false],
    [all.filter(({ kind }) => kind === 'add-field' || kind === 'remove-field'), fieldsOnly, false],
  ] as const) {
    const blocks = additions.flatMap(({ task }) => (task ? blockFor(task) : []));
    const plan = addBlocks(write(operations, edited, others), blocks, 'last');
    if (readsAsIntended(plan, trusted, all)) yield { plan, isWhole };
  }
}

/** Where an operation clashes with what others did meanwhile, or repeats it, theirs stands. */
function withoutConflicts(operations: Operation[], others: Edits): Operation[] {
  const isAddition = ({ from, to }: Operation) => to && !from;
  const identity = ({ parent, to }: Operation) => `${parent?.line} ${to?.key}`;
  const added = new Set(others.operations.filter(isAddition).map(identity));
  const isRepeat = (operation: Operation) => added.has(identity(operation));
  // A line of text, such as a blank one, may well be added twice. Text is a repeat only if its whole run of lines is.
  const runs = groupBy(operations.filter(isAddition), ({ before, parent }) => (before === 'end' && parent) || before);
  const repeatsIn = (run: Operation[]) =>
    run.every(isRepeat) ? run : run.filter((one) => !HARMLESS.includes(one.kind) && isRepeat(one));
  const repeats = new Set([...runs.values()].flatMap(repeatsIn));
  const touched = new Set(others.operations.flatMap(({ from, parent }) => [from, parent]));

  return operations.filter((operation) => {
    const { kind, from, to, parent } = operation;
    if (repeats.has(operation)) return false;
    if (from && (kind === 'move-task' ? !others.places.has(from) : touched.has(from))) return false;
    if (!parent) return true;
    const now = others.places.get(parent);
    if (now?.kind !== 'task') return false;
    // Under a finished task, an open step would read as a new task.
    if (to?.kind === 'step' && to.box.mark === 'open' && now.box.mark === 'ticked') return false;
    if (!('field' in operation)) return true;
    const isAnswer = operation.field.name === 'answer';
    return now.box.mark === parent.box.mark && (!isAnswer || openQuestions(now.box) === openQuestions(parent.box));
  });
}

function openQuestions(task: Box): string {
  const open = task.fields.filter((field) => field.name === 'question' && !answered(task).includes(field));
  return open.map(fieldKey).join('\n');
}

function write(operations: Operation[], source: Plan, { edited: trusted, places }: Edits): Plan {
  const rewrite = new Rewrite(trusted);
  const placeOf = (piece?: Piece | 'end') => (piece && piece !== 'end' ? places.get(piece) : undefined);
  const insert = ({ before, parent }: Operation, texts: string[]) => {
    const { line, end } = placeOf(parent) ?? { line: 0, end: trusted.layout.lines.length };
    if (before) rewrite.insert(placeOf(before)?.line ?? insertionPoint(trusted, line, end, end), texts);
  };
  const goesLast = (operation: Operation) => operation.kind === 'add-field' && isProse(operation.field.name);

  // The edits inside tasks are made first, so that a task which is moved takes them along.
  for (const operation of operations.filter((one) => one.parent && !goesLast(one))) {
    const place = placeOf(operation.from);
    const texts = operation.to ? textsOf(source, operation.to) : [];
    if (place) rewrite.replace(place, operation.before ? [] : texts);
    insert(operation, texts);
  }
  // Reasons and answers go last in their task, where no answer that came meanwhile can seem to settle a question.
  for (const { to, parent } of operations.filter(goesLast)) {
    const task = placeOf(parent);
    if (to && task?.kind === 'task') rewrite.append({ ...task.box, end: task.end }, excerptOf(source, to));
  }
  const insertions = operations
    .filter(({ parent }) => !parent)
    .map((operation) => {
      const place = placeOf(operation.from);
      if (place && operation.kind === 'move-task') return { operation, texts: rewrite.cut(place) };
      const texts = operation.to ? textsOf(source, operation.to) : [];
      if (place) rewrite.replace(place, operation.before ? [] : texts);
      return { operation, texts };
    });
  for (const { operation, texts } of insertions) insert(operation, texts);
  return rewrite.apply();
}

/** Whether the result has every new task and field, and no change of meaning that was not replayed. */
function readsAsIntended(result: Plan, trusted: Plan, replayed: Operation[]): boolean {
  const meaningsOf = (operations: Operation[]) =>
    operations.filter(({ kind }) => !HARMLESS.includes(kind)).map(meaningOf);
  const found = new Set(meaningsOf(readEdits(trusted, result).operations));
  const intended = new Set(meaningsOf(replayed));
  const additions = meaningsOf(replayed.filter(({ kind }) => kind === 'add-task' || kind === 'add-field'));
  return additions.every((one) => found.has(one)) && [...found].every((one) => intended.has(one));
}

/** Equal for two operations that do the same, whichever plans they were read from. */
function meaningOf(operation: Operation): string {
  const { kind, task } = operation;
  const newTask = kind === 'add-task' && [task.mark, task.title, task.fields.map(fieldKey)];
  return JSON.stringify([kind, task && taskName(task), 'field' in operation && fieldKey(operation.field), newTask]);
}
