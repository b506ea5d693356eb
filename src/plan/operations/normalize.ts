/**
 * Some edits change how the lines around them are read: a tick makes tasks of the open steps under it, and an unclosed
 * fence hides the rest of the file. These are corrected in the agent's text first, so that the remaining edits can be
 * read and judged one by one. Each step parses the text at most once.
 */
import { asNote, assignIds, dropTask, highestId, rewriteWaits } from '../edit.ts';
import { type IdHistory, idsForEdited, renumber } from '../ids.ts';
import { lineContent } from '../lines.ts';
import { idAndTitle, matchTasks, type Origins, titleKey } from '../match.ts';
import type { Box } from '../outline.ts';
import { boxesUnder, isTask, isUnfinished, type Plan, taskBoxes } from '../parse.ts';
import { blockOf, outermost, planLine, Rewrite } from '../rewrite.ts';
import { conflictLines, planProblems, unclosedLines } from '../validate.ts';
import { type Decisions, fieldRestored } from './policy.ts';
import { headChange } from './read.ts';

interface Setting {
  given: Plan;
  /** The task that a builder was asked to do. */
  own?: Box;
  decisions: Decisions;
  ids: IdHistory;
}

interface Context extends Setting {
  edited: Plan;
  /** Also has the boxes that were tasks and no longer are. */
  origins: Origins;
  newTasks: Box[];
  rewrite: Rewrite;
}

type Step = (context: Context) => void;

export const BUILDER_STEPS: Step[] = [
  removeBrokenMarkup,
  restoreTicks,
  removeCopies,
  (context) => restoreIds(context, context.newTasks),
  openNewTasks,
  restoreDemotedTasks,
  removeStepIds,
  removeNewAnswers,
  removeUnknownWaits,
  disableFaultyFields,
];

export const PLANNER_STEPS: Step[] = [
  restoreTicks,
  (context) => restoreIds(context, taskBoxes(context.edited)),
  dropTickedNewTasks,
  restoreDemotedTasks,
  removeStepIds,
  removeNewAnswers,
];

export function normalize(text: Plan, steps: Step[], setting: Setting): Plan {
  const { given, ids } = setting;
  const contextOf = (edited: Plan): Context => {
    const origins = matchTasks(given, edited, () => true);
    const newTasks = taskBoxes(edited).filter((box) => !origins.has(box));
    return { ...setting, edited, origins, newTasks, rewrite: new Rewrite(edited) };
  };
  let context = contextOf(text);
  for (const step of steps) {
    step(context);
    const edited = context.rewrite.apply();
    if (edited !== context.edited) context = contextOf(edited);
  }
  return assignIds(context.edited, Math.max(ids.highestUsed, highestId(given)));
}

function removeBrokenMarkup({ given, edited, rewrite, decisions }: Context): void {
  for (const [linesIn, sentence] of [
    [unclosedLines, 'Removed an unclosed code fence or comment that hid tasks'],
    [conflictLines, 'Removed merge conflict markers'],
  ] as const) {
    for (const line of linesIn(given).length === 0 ? linesIn(edited) : []) {
      rewrite.remove({ line, end: line + 1 });
      decisions.report(sentence);
    }
  }
}

/** A second copy of a known task, as when it is also listed under "Completed", would be built again. */
function removeCopies({ origins, newTasks, rewrite, decisions }: Context): void {
  const known = new Set([...origins.values()].map(idAndTitle));
  for (const box of newTasks.filter((one) => one.id !== null && known.has(idAndTitle(one)))) {
    rewrite.remove(box);
    decisions.report('Removed a second copy of', box);
  }
}

/** `waiting` are the tasks whose `after:` fields the agent may have written, and so are in its own numbering. */
function restoreIds({ given, edited, origins, ids, rewrite, decisions }: Context, waiting: Box[]): void {
  const settled = idsForEdited(given, edited, origins, ids);
  renumber(rewrite, [...settled.keys()], settled, waiting);
  for (const [box, id] of settled) {
    if (id === box.id) continue;
    const origin = origins.get(box);
    decisions.report(origin?.id ? 'Put back the id of' : 'Gave a new id to what was added as', origin ?? box);
  }
}

function restoreTicks({ given, edited, own, origins, rewrite, decisions }: Context): void {
  for (const [box, task] of origins) {
    if (box.mark === task.mark || decisions.accepts({ kind: headChange(task, box), task })) continue;
    if (box.mark === 'dropped') rewrite.setContent(box.line, lineContent(planLine(given, task.line)));
    // A heading with no box of its own is open again once its steps are.
    else if (!box.isImplied || task.mark === 'ticked') rewrite.setTick(box.line, task.mark === 'ticked');
    if (box.mark !== 'ticked') continue;
    let isReopened = !box.isImplied;
    const steps = new Map(boxesUnder(given, task).map((step) => [titleKey(step), step.mark]));
    for (const inner of boxesUnder(edited, box)) {
      // An open box that was added under the tick is a follow-up task. Left there, it would be ticked along as a step.
      if (inner.owner === box.line && isUnfinished(inner) && (origins.has(inner) || !steps.has(titleKey(inner))))
        rewrite.remove(inner).place(blockOf(edited, inner), 'after', box);
      else if ((task !== own || box.isImplied) && inner.mark === 'ticked' && steps.get(titleKey(inner)) === 'open') {
        rewrite.setTick(inner.line, false);
        isReopened = true;
      }
    }
    if (!isReopened) rewrite.setTick(box.line, false);
  }
}

function openNewTasks({ newTasks, rewrite, decisions }: Context): void {
  for (const box of newTasks.filter(({ mark }) => mark === 'ticked')) {
    rewrite.setTick(box.line, false);
    decisions.report('A new task starts open: removed the tick of', box);
  }
}

/** The planner found that work done already, so opening the task would only have it built twice. */
function dropTickedNewTasks({ edited, newTasks, rewrite, decisions }: Context): void {
  const ticked = newTasks.filter(({ mark }) => mark === 'ticked');
  const dropped = new Set(ticked.map(({ id }) => id));
  for (const box of taskBoxes(edited).filter(isUnfinished))
    rewriteWaits(rewrite, box, (id) => (dropped.has(id) ? null : id));
  for (const box of ticked) {
    dropTask(edited, box, rewrite);
    decisions.report('Planning cannot tick a task: dropped the ticked new', box);
  }
}

/** To make a task a step, or to move it under "Future work", is to remove it. If it has to stay, that copy goes. */
function restoreDemotedTasks({ edited, origins, rewrite, decisions }: Context): void {
  for (const [box, task] of origins) {
    if (isTask(box)) continue;
    if (!decisions.accepts({ kind: 'remove-task', task, isAwaited: false })) rewrite.remove(box);
    else if (box.role === 'step' && task.mark === 'ticked') {
      // As a step, a finished task would lend its fields to the open task above it.
      rewrite.remove(box).place(blockOf(edited, box), 'after', outermost(edited, box));
      decisions.report('Put back the finished', task);
    }
  }
}

/** Once its task is ticked, a step with an id would read as a finished task that no commit stands behind. */
function removeStepIds({ given, edited, rewrite, decisions }: Context): void {
  const stepsWithIds = ({ layout }: Plan) => layout.boxes.filter(({ role, id }) => role === 'step' && id !== null);
  const known = new Set(stepsWithIds(given).map(idAndTitle));
  for (const box of stepsWithIds(edited).filter((one) => !known.has(idAndTitle(one)))) {
    const title = /^\W*T-?\d/i.test(box.title) ? `note: ${box.title}` : asNote(box.title);
    rewrite.setContent(box.line, `[${box.mark === 'ticked' ? 'x' : ' '}] ${title}`);
    decisions.report('Steps have no ids: removed', box);
  }
}

/** Only the user answers, and nobody has seen a new task yet. */
function removeNewAnswers({ newTasks, rewrite, decisions }: Context): void {
  for (const box of newTasks) {
    for (const field of box.fields.filter(({ name }) => name === 'answer')) {
      rewrite.remove(field);
      decisions.report(fieldRestored('answer'), box);
    }
  }
}

function removeUnknownWaits({ given, edited, newTasks, ids, rewrite, decisions }: Context): void {
  const known = new Set([...given.tasks, ...edited.tasks].map(({ id }) => id));
  for (const box of newTasks) {
    rewriteWaits(rewrite, box, (id) => {
      if (known.has(id) || ids.isLanded(id)) return id;
      decisions.report('Dropped an unknown id from the after: of', box);
      return null;
    });
  }
}

/** A faulty field on a new task, such as a circular wait or an empty check, would stop the build. It becomes a note. */
function disableFaultyFields({ given, edited, newTasks, ids, rewrite, decisions }: Context): void {
  const known = new Set(given.tasks.map(({ id }) => id));
  const faulty = new Set(planProblems(edited, (id) => known.has(id) || ids.isLanded(id)).map(({ line }) => line - 1));
  for (const box of newTasks) {
    for (const { name, line } of box.fields.filter((field) => faulty.has(field.line))) {
      rewrite.setContent(line, asNote(lineContent(planLine(edited, line))));
      decisions.report(`Made a note of the unusable ${name}: of`, box);
    }
  }
}
