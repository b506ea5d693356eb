import { type Edit, editsOf, type Version, type Versions, versionOf } from './carry-edits.ts';
import { addBlocks, addField } from './edit.ts';
import type { Box } from './outline.ts';
import { isTask, isUnfinished, type Plan } from './parse.ts';
import { taskLabel } from './pieces.ts';
import { fieldLines, fieldsBeyond, fieldsNamed, REASONS, sameFields } from './repair-fields.ts';
import { rewire } from './repair-ids.ts';
import { blockOf, Rewrite } from './rewrite.ts';
import { planProblems } from './validate.ts';

/** Each edit that is tried alone costs a reading of the whole plan. */
const MOST_TRIALS = 200;

/**
 * Carries the edits that made `after` of `before` onto `current`, which others have changed meanwhile. The ids of new
 * tasks must be unique across all three. An edit that would change how a task of `current` reads is left out.
 */
export function carryOver(before: Plan, after: Plan, current: Plan): Plan {
  if (after.text === before.text) return current;
  return current.text === before.text ? after : carryEdits(before, after, current);
}

/** Whatever `after` holds, this changes no tick, title, `check:`, `spec:` or `after:` of `current`. */
export function carryEdits(before: Plan, after: Plan, current: Plan): Plan {
  const [was, now] = [versionOf(before), versionOf(current)];
  const versions = { before: was, after: versionOf(withoutLostWaits(after, was, now)), current: now };
  const isSound = soundness(versions);
  const edited = applySound(current, editsOf(versions), isSound);
  return addReasons(addStragglers(edited, versions, isSound), versions);
}

/** A task that has left the plan is finished or no longer wanted, so a new one need not wait for it. */
function withoutLostWaits(after: Plan, before: Version, current: Version): Plan {
  const rewrite = new Rewrite(after);
  const unlessLost = (id: string) => (before.tasks.has(id) && !current.tasks.has(id) ? null : id);
  for (const box of after.layout.boxes.filter(isUnfinished)) {
    if (!before.tasks.has(taskLabel(box))) rewire(box, unlessLost, rewrite);
  }
  return rewrite.apply();
}

function applySound(current: Plan, edits: Edit[], isSound: (plan: Plan) => boolean): Plan {
  const applied = (some: Edit[]) => {
    const rewrite = new Rewrite(current);
    for (const edit of some) edit(rewrite);
    return rewrite.apply();
  };
  const whole = applied(edits);
  if (isSound(whole)) return whole;
  const sound: Edit[] = [];
  for (const edit of edits.slice(0, MOST_TRIALS)) if (isSound(applied([...sound, edit]))) sound.push(edit);
  return applied(sound);
}

/** Whether a plan has the tasks of `current` as they read there, but for pruned ones, and no others than new ones. */
function soundness({ before, after, current }: Versions): (plan: Plan) => boolean {
  // A wait for a task that the worker pruned, or has yet to add, is taken to be a problem.
  const isLanded = (id: string) => !after.tasks.has(id) && !current.tasks.has(id);
  const known = new Set(planProblems(current.plan, isLanded).map(({ message }) => message));
  const mayGo = (box: Box) =>
    before.tasks.get(taskLabel(box))?.mark === 'ticked' && box.mark === 'ticked' && !after.tasks.has(taskLabel(box));
  const reading = (box: Box) => `${box.mark} ${box.id} ${box.title}`;
  const readings = (boxes: Box[]) =>
    boxes
      .filter((box) => !mayGo(box))
      .map(reading)
      .join('\n');
  const wanted = readings(current.plan.layout.boxes.filter(isTask));
  const hasItsFields = (box: Box) => {
    const name = taskLabel(box);
    const model = current.tasks.get(name) ?? (before.tasks.has(name) ? undefined : after.tasks.get(name));
    return !!model && model.mark === box.mark && (box.id === null || sameFields(box.fields, model.fields));
  };
  return (plan) => {
    const tasks = plan.layout.boxes.filter(isTask);
    return (
      readings(tasks.filter((box) => current.tasks.has(taskLabel(box)))) === wanted &&
      copiesIn(versionOf(plan)) <= copiesIn(current) &&
      tasks.every(hasItsFields) &&
      planProblems(plan, isLanded).every(({ message }) => known.has(message))
    );
  };
}

function copiesIn({ plan, tasks }: Version): number {
  return plan.tasks.length - tasks.size;
}

/** New tasks whose own place is gone, or would not do, go to the end. */
function addStragglers(plan: Plan, { before, after }: Versions, isSound: (plan: Plan) => boolean): Plan {
  const present = versionOf(plan).tasks;
  const missing = [...after.tasks].filter(
    ([name, box]) => isUnfinished(box) && !before.tasks.has(name) && !present.has(name),
  );
  if (missing.length === 0) return plan;
  const whole = (box: Box) => blockOf(after.plan, box);
  const fieldsAlone = (box: Box) => ({ ...whole(box), body: fieldLines(after.plan, box.fields) });
  const tries = (['last', 'first'] as const).flatMap((where) => [whole, fieldsAlone].map((form) => ({ where, form })));
  for (const { where, form } of tries) {
    const blocks = missing.map(([, box]) => form(box));
    const longer = addBlocks(plan, blocks, where);
    if (isSound(longer)) return longer;
  }
  return plan;
}

/** Reasons are written last, where no answer that came meanwhile can seem to settle them. */
function addReasons(plan: Plan, { before, after, current }: Versions): Plan {
  let result = plan;
  for (const [name, box] of after.tasks) {
    const [was, now] = [before.tasks.get(name), current.tasks.get(name)];
    if (!was || !now?.id || !isUnfinished(now)) continue;
    const since = (task: Box) => fieldsBeyond(fieldsNamed(task, ...REASONS), was.fields);
    for (const { name: field, values } of fieldsBeyond(since(box), since(now))) {
      result = addField(result, now.id, field === 'blocked' ? 'blocked' : 'question', values.join(' '));
    }
  }
  return result;
}
