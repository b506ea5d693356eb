import { assignIds, dropTask } from './edit.ts';
import type { Field } from './fields.ts';
import { type Line, lineContent } from './lines.ts';
import { type Box, openBoxesIn } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import type { Repair } from './repair.ts';
import { fieldLines, fieldsBeyond, fieldsNamed, sameFields, swapFields } from './repair-fields.ts';
import { restoreHeads } from './repair-heads.ts';
import { highestBefore, rewire, settleIds, stripStepIds } from './repair-ids.ts';
import { restoreVanished } from './repair-vanished.ts';

const WORK =
  /^\W{0,4}(?:T-?\d+\b|(?:task|step|phase) \d|(?:to ?do|add|build|create|implement|write|fix|move|remove|refactor|update|set up|support|make|replace|extract|migrate|wire)\b:? \S)/i;
const STRAY_BOX =
  /\[ \]\s*\w|[☐⬜]|\|\s*(?:not started|to ?do|pending|open|in progress|planned)\s*\||^\|\s*(?:tasks?|T\d+)\s*\|/i;

/** Returns whether the result keeps the promises of a plan pass. One repair can change how other lines read. */
export function mergePlanning(repair: Repair): boolean {
  settleIds(repair, () => true);
  restoreHeads(repair, (origin) => origin.mark === 'ticked');
  dropInventedTicks(repair);
  restoreVanished(repair, hasAnswer, 'An answer cannot be dropped: put back');
  stripStepIds(repair);
  restoreAnswers(repair);
  repair.plan = assignIds(repair.plan, highestBefore(repair));
  const tasks = repair.boxes.filter(isTask);
  const withAnswers = (boxes: Box[]) => boxes.filter(hasAnswer).length;
  return (
    withAnswers(tasks) === withAnswers(repair.before.layout.boxes) &&
    tasks.every((box) => {
      const origin = repair.origins.get(box);
      if (box.mark !== (origin?.mark ?? 'open')) return false;
      return box.mark === 'ticked' || sameFields(answered(box), answered(origin));
    })
  );
}

function hasAnswer(box: Box): boolean {
  return isUnfinished(box) && answered(box).length > 0;
}

/** The planner found that work done, so reopening it would only have it built twice. */
function dropInventedTicks(repair: Repair): void {
  const invented = repair.boxes.filter((box) => isTask(box) && box.mark === 'ticked' && !repair.origins.has(box));
  if (invented.length === 0) return;
  const ids = new Set(invented.map((box) => box.id));
  repair.edit((rewrite) => {
    for (const box of repair.boxes.filter(isUnfinished)) rewire(box, (id) => (ids.has(id) ? null : id), rewrite);
    for (const box of invented) {
      dropTask(repair.plan, box, rewrite);
      repair.report('Planning cannot tick a task: dropped the ticked new', box);
    }
  });
  dropInventedTicks(repair);
}

/** A task's questions and answers up to its last answer. */
function answered(box: Box | undefined): Field[] {
  const dialogue = fieldsNamed(box, 'question', 'answer');
  return dialogue.slice(0, dialogue.findLastIndex((field) => field.name === 'answer') + 1);
}

function restoreAnswers(repair: Repair): void {
  repair.edit((rewrite) => {
    for (const box of repair.boxes.filter(isUnfinished)) {
      const wanted = answered(repair.origins.get(box));
      if (sameFields(answered(box), wanted)) continue;
      const questions = fieldsBeyond(fieldsNamed(box, 'question'), wanted);
      const lines = [...fieldLines(repair.before, wanted), ...fieldLines(repair.plan, questions)];
      swapFields(rewrite, box, fieldsNamed(box, 'question', 'answer'), lines);
      repair.report('Undid a change to the answer: of', box);
    }
  });
}

/** In a plan with no tasks, the first line, from 1, that describes work in a form that cannot be built. */
export function unreadableWork(before: Plan, proposal: Plan): number | null {
  const { lines, boxes } = proposal.layout;
  const earlier = new Set(before.layout.lines.map((line) => line.text));
  const asides = new Set(boxes.map((box) => box.line));
  const isWork = (line: Line, at: number) => {
    if (line.kind === 'verbatim') return !earlier.has(line.text) && openBoxesIn(lines, at, at + 1).length > 0;
    const content = lineContent(line).replace(/`[^`]*`/g, '');
    return !asides.has(at) && (STRAY_BOX.test(content) || (WORK.test(content) && !/\bvralphy\b/.test(line.text)));
  };
  return lines.findIndex(isWork) + 1 || null;
}
