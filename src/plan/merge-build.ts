import { addBlocks, addField, asNote, assignIds } from './edit.ts';
import type { Field, FieldName } from './fields.ts';
import { lineContent } from './lines.ts';
import { idAndTitle, sameTitle } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import { Repair } from './repair.ts';
import { fieldLines, fieldsBeyond, fieldsNamed, REASONS, sameFields, swapFields } from './repair-fields.ts';
import { restoreHeads } from './repair-heads.ts';
import { highestBefore, isNew, rewire, settleIds, stripStepIds } from './repair-ids.ts';
import { restoreVanished } from './repair-vanished.ts';
import { blockOf, planLine, Rewrite } from './rewrite.ts';
import { conflictLines, type Problem, planProblems, swallowingLines } from './validate.ts';

export type Claim = { kind: 'done' } | { kind: 'blocked' | 'question'; text: string } | { kind: 'none' };

/** Questions and answers go together, since their order says which question is open. */
const FIELD_GROUPS: FieldName[][] = [['spec'], ['after'], ['check'], ['blocked'], ['question', 'answer']];

/** Whether the proposal is the plan with one task ticked, which leaves nothing to merge. */
export function onlyTicks(before: Plan, proposal: string, task: Box): boolean {
  return proposal === new Rewrite(before).setTick(task.line, true).text();
}

export function mergeBuild(repair: Repair, assigned: Box | undefined): Claim {
  removeWreckage(repair);
  const proposal = repair.plan;
  const isTicked = repair.boxOf(assigned)?.mark === 'ticked';
  const known = [...(assigned?.fields ?? []), ...orphanedFields(repair)];
  mendTasks(repair, assigned);
  const reasons = fieldsBeyond(fieldsNamed(repair.boxOf(assigned), ...REASONS), known);
  mendFields(repair, assigned);
  if (!isSound(repair)) salvage(repair, proposal);
  if (!assigned?.id || reasons.length === 0) return { kind: isTicked ? 'done' : 'none' };
  // Both at once make one question, so that its answer alone reopens the task.
  const kind = reasons.some((field) => field.name === 'question') ? 'question' : 'blocked';
  const text = reasons.flatMap((field) => field.values).join(' ');
  repair.plan = addField(repair.plan, assigned.id, kind, text);
  return { kind, text };
}

/** When only the first line of a task is deleted, its fields fall to the task above, and are no claim of that one. */
function orphanedFields({ before, origins }: Repair): Field[] {
  const found = new Set(origins.values());
  return before.layout.boxes.flatMap((box) => (found.has(box) ? [] : box.fields));
}

function mendTasks(repair: Repair, assigned?: Box): void {
  dropCopies(repair);
  settleIds(repair, (box) => !repair.origins.has(box));
  restoreHeads(repair, () => true, assigned);
  openNewTasks(repair);
  restoreVanished(repair, isUnfinished, 'Put back the vanished');
  stripStepIds(repair);
}

function mendFields(repair: Repair, assigned?: Box): void {
  restoreFields(repair, assigned);
  repair.plan = assignIds(repair.plan, highestBefore(repair));
  defuseFields(repair);
}

/** Conflict markers, and the opening line of a fence or comment that is never closed. */
function removeWreckage(repair: Repair): void {
  for (const [linesIn, what] of [
    [swallowingLines, 'Removed an unclosed code fence or comment that hid tasks'],
    [conflictLines, 'Removed merge conflict markers'],
  ] as const) {
    const lines = linesIn(repair.plan);
    if (lines.length === 0 || linesIn(repair.before).length > 0) continue;
    repair.report(what);
    repair.edit((rewrite) => {
      for (const line of lines) rewrite.remove({ line, end: line + 1 });
    });
  }
}

/** A second copy of a known task, as when it is also listed under "Completed", would be built again. */
function dropCopies(repair: Repair): void {
  const extra = repair.boxes.filter((box) => isTask(box) && box.id !== null && !repair.origins.has(box));
  if (extra.length === 0) return;
  const known = new Set([...repair.origins.values()].map(idAndTitle));
  repair.edit((rewrite) => {
    for (const box of extra.filter((one) => known.has(idAndTitle(one)))) {
      rewrite.remove(box);
      repair.report('Removed a second copy of', box);
    }
  });
}

function openNewTasks(repair: Repair): void {
  repair.edit((rewrite) => {
    for (const box of repair.boxes) {
      if (!isTask(box) || box.mark !== 'ticked' || repair.origins.has(box)) continue;
      rewrite.setTick(box.line, false);
      repair.report('A new task starts open: removed the tick of', box);
    }
  });
}

/** The claim is taken out here too, and written again at the end, where no earlier answer can seem to settle it. */
function restoreFields(repair: Repair, assigned: Box | undefined): void {
  repair.edit((rewrite) => {
    for (const box of repair.boxes.filter(isUnfinished)) {
      const origin = repair.origins.get(box);
      if (origin && sameFields(box.fields, origin.fields)) continue;
      for (const names of origin ? FIELD_GROUPS : [['answer' as const]]) {
        const [found, wanted] = [fieldsNamed(box, ...names), fieldsNamed(origin, ...names)];
        if (sameFields(found, wanted)) continue;
        swapFields(rewrite, box, found, fieldLines(repair.before, wanted));
        const lost = fieldsBeyond(wanted, found);
        const added = fieldsBeyond(found, wanted).filter(
          ({ name }) => origin !== assigned || !origin || !REASONS.includes(name),
        );
        for (const { name } of [...lost, ...added]) repair.report(`Undid a change to the ${name}: of`, box);
      }
    }
  });
}

/** Drops unknown ids from the waits of new tasks, and turns their other faulty fields into notes. */
function defuseFields(repair: Repair): void {
  if (!repair.boxes.some((box) => isNew(repair, box) && box.fields.length > 0)) return;
  const known = new Set(repair.plan.tasks.map((task) => task.id));
  repair.edit((rewrite) => {
    for (const box of repair.boxes.filter((one) => isNew(repair, one))) {
      const keepKnown = (id: string) => {
        if (known.has(id) || repair.ids.isLanded(id)) return id;
        repair.report('Dropped an unknown id from the after: of', box);
        return null;
      };
      rewire(box, keepKnown, rewrite);
    }
  });
  const faulty = new Set(planProblems(repair.plan, repair.ids.isLanded).map((problem) => problem.line - 1));
  repair.edit((rewrite) => {
    for (const box of repair.boxes.filter((one) => isNew(repair, one))) {
      for (const { name, line } of box.fields.filter((field) => faulty.has(field.line))) {
        rewrite.setContent(line, asNote(lineContent(planLine(repair.plan, line))));
        repair.report(`Made a note of the unusable ${name}: of`, box);
      }
    }
  });
}

/** The promises of a build merge, checked on the result, because one repair can change how other lines read. */
function isSound(repair: Repair): boolean {
  const { before, plan, origins } = repair;
  let kept = 0;
  for (const box of repair.boxes.filter(isTask)) {
    const origin = origins.get(box);
    if (!origin && (box.mark === 'ticked' || fieldsNamed(box, 'answer').length > 0)) return false;
    if (!origin) continue;
    if (box.mark !== origin.mark || (origin.id ?? box.id) !== box.id) return false;
    if (!sameTitle(box, origin)) return false;
    if (box.mark === 'ticked') continue;
    const isKept = (names: FieldName[]) => sameFields(fieldsNamed(box, ...names), fieldsNamed(origin, ...names));
    if (!sameFields(box.fields, origin.fields) && !FIELD_GROUPS.every(isKept)) return false;
    kept++;
  }
  return kept === before.layout.boxes.filter(isUnfinished).length && newProblems(repair, plan).length === 0;
}

function newProblems({ before, ids }: Repair, plan: Plan): Problem[] {
  const problems = planProblems(plan, ids.isLanded);
  const known = new Set(problems.length > 0 ? planProblems(before, ids.isLanded).map(({ message }) => message) : []);
  return problems.filter(({ message }) => !known.has(message));
}

/** When a proposal is past mending, its new tasks are added to the plan as it stood, or else nothing is. */
function salvage(repair: Repair, proposal: Plan): void {
  repair.report('Put the plan back as it stood, as the changes to it could not be merged');
  repair.plan = proposal;
  const added = repair.boxes.filter((box) => isNew(repair, box)).map((box) => blockOf(proposal, box));
  const second = new Repair(repair.before, addBlocks(repair.before, added, 'last'), repair.ids);
  mendTasks(second);
  mendFields(second);
  repair.plan = isSound(second) ? second.plan : repair.before;
}
