import { addBlocks, addField, asNote, assignIds, setTick } from './edit.ts';
import type { FieldName } from './fields.ts';
import { withTick } from './head.ts';
import { contentOf } from './lines.ts';
import { idAndTitle } from './match.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import { Repair } from './repair.ts';
import { fieldsBeyond, fieldsOf, linesOf, sameFields, swapFields } from './repair-fields.ts';
import { highestBefore, isNew, rewire, settleIds, stripStepIds } from './repair-ids.ts';
import { restoreHeads, restoreVanished } from './repair-tasks.ts';
import { blockOf, lineAt, Rewrite } from './rewrite.ts';
import { conflictLines, type Problem, planProblems, swallowingLines } from './validate.ts';

export type Claim = { kind: 'done' } | { kind: 'blocked' | 'question'; text: string } | { kind: 'none' };

/** Questions and answers go together, since their order says which question is open. */
const FIELD_GROUPS: FieldName[][] = [['spec'], ['after'], ['check'], ['blocked'], ['question', 'answer']];

/** Whether the proposal is the plan with one task ticked, which is the usual case and needs no reading. */
export function onlyTicks(before: Plan, proposal: string, task: Box): boolean {
  if (task.id === null || Math.abs(proposal.length - before.text.length) > task.end - task.line) return false;
  const ticked = new Rewrite(before).replace(task.line, (text) => withTick(text, true)).text();
  return proposal === ticked || (task.end === task.line + 1 && proposal === setTick(before, task.id, true).text);
}

export function mergeBuild(repair: Repair, assigned: Box | undefined): Claim {
  removeWreckage(repair);
  const claim = assigned ? readClaim(repair, assigned) : { kind: 'none' as const };
  const proposal = repair.plan;
  mend(repair, assigned);
  if (!isSound(repair)) salvage(repair, proposal, assigned);
  if (assigned?.id && 'text' in claim) repair.plan = addField(repair.plan, assigned.id, claim.kind, claim.text);
  return claim;
}

function mend(repair: Repair, assigned: Box | undefined): void {
  dropCopies(repair);
  settleIds(repair, (box) => !repair.origins.has(box));
  restoreHeads(repair, () => true, assigned);
  openNewTasks(repair);
  restoreVanished(repair, isUnfinished, 'Put back what was removed from the open tasks');
  stripStepIds(repair);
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

function readClaim(repair: Repair, assigned: Box): Claim {
  const box = [...repair.origins].find(([, origin]) => origin === assigned)?.[0];
  if (!box) return { kind: 'none' };
  // Under a tick, open steps read as tasks and take their fields with them.
  const inner = repair.boxes.filter((other) => other.owner === box.line && !repair.origins.has(other));
  const steps = new Set(repair.before.layout.boxes.filter((other) => other.owner === assigned.line).map(idAndTitle));
  const own = [box, ...inner.filter((other) => steps.has(idAndTitle(other)))];
  for (const kind of ['question', 'blocked'] as const) {
    const added = fieldsBeyond(
      own.flatMap((one) => fieldsOf(one, kind)),
      fieldsOf(assigned, kind),
    );
    if (added.length > 0) return { kind, text: added.flatMap((field) => field.values).join(' ') };
  }
  return { kind: box.mark === 'ticked' ? 'done' : 'none' };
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
      rewrite.replace(box.line, (text) => withTick(text, false));
      repair.report('Opened what was added already ticked', box);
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
        const [found, wanted] = [fieldsOf(box, ...names), fieldsOf(origin, ...names)];
        if (sameFields(found, wanted)) continue;
        swapFields(rewrite, box, found, linesOf(repair.before, wanted));
        const lost = fieldsBeyond(wanted, found);
        const added = fieldsBeyond(found, wanted).filter(
          ({ name }) => origin !== assigned || !origin || !isClaim(name),
        );
        for (const { name } of [...lost, ...added]) repair.report(`Undid a change to the ${name}: of`, box);
      }
    }
  });
}

function isClaim(name: FieldName): boolean {
  return name === 'blocked' || name === 'question';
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
        rewrite.setContent(line, asNote(contentOf(lineAt(repair.plan, line))));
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
    if (!origin && (box.mark === 'ticked' || fieldsOf(box, 'answer').length > 0)) return false;
    if (!origin) continue;
    if (box.mark !== origin.mark || box.title !== origin.title || (origin.id ?? box.id) !== box.id) return false;
    if (box.mark === 'ticked') continue;
    if (!FIELD_GROUPS.every((names) => sameFields(fieldsOf(box, ...names), fieldsOf(origin, ...names)))) return false;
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
function salvage(repair: Repair, proposal: Plan, assigned: Box | undefined): void {
  repair.report('Put the plan back as it stood, as the changes to it could not be merged');
  repair.plan = proposal;
  const added = repair.boxes.filter((box) => isNew(repair, box)).map((box) => blockOf(proposal, box));
  const second = new Repair(repair.before, addBlocks(repair.before, added, 'last'), repair.ids);
  mend(second, assigned);
  repair.plan = isSound(second) ? second.plan : repair.before;
}
