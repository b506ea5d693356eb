// A builder's claim on a tool's list, where it may have several tasks. The claim is taken out of its text, and the rest
// is merged like any builder's edits.

import { addField } from './edit.ts';
import { isReason } from './fields.ts';
import { canSplit } from './groups.ts';
import type { IdHistory } from './ids.ts';
import { fieldKey, idAndTitle, matchTasks } from './match.ts';
import { type Claim, mergeBuilderEdits, reasonIn } from './merge.ts';
import type { Box } from './outline.ts';
import { missingFrom, pair } from './pair.ts';
import { isTooLarge, isUnfinished, type Plan, parsePlan } from './parse.ts';
import { planLine, Rewrite } from './rewrite.ts';

const BOX = /\[[^\]]*\]/;

/** `group` are the ids of all the tasks that the builder was given, of which `taskId` is one. */
export function mergeGroupEdits(
  given: Plan,
  text: string | null,
  taskId: string,
  group: readonly string[],
  ids: IdHistory,
): ReturnType<typeof mergeBuilderEdits> {
  if (!given.list || text === null || isTooLarge(text)) return mergeBuilderEdits(given, text, taskId, ids);
  const edited = parsePlan(text, given.path);
  const rewrite = new Rewrite(edited);
  const restoreBox = (was: Box, now: Box) => {
    const typed = BOX.exec(planLine(given, was.line).text)?.[0] ?? '[ ]';
    rewrite.editLine(now.line, (line) => line.replace(BOX, typed));
  };
  const own = given.layout.boxes.filter((box) => isUnfinished(box) && group.includes(box.id ?? ''));
  // Parents, steps and optional tasks are no claim, and a tick of theirs would otherwise pass as an edit of the prose.
  const passive = given.layout.boxes.filter(
    (box) => box.role === 'aside' || own.some(({ line }) => line === box.owner),
  );
  const keys = [(box: Box) => `${box.line} ${idAndTitle(box)}`, idAndTitle];
  for (const [was, now] of pair(passive, edited.layout.boxes, keys)) restoreBox(was, now);

  const successors = new Map([...matchTasks(given, edited, () => true)].map(([now, was]) => [was, now]));
  const ticked = new Set<Box>();
  const reasons = own.flatMap((was) => {
    const now = successors.get(was);
    if (!now) return [];
    if (now.mark === 'ticked') ticked.add(was);
    restoreBox(was, now);
    const fields = missingFrom(was.fields, now.fields, fieldKey).filter(({ name }) => isReason(name));
    for (const field of fields) rewrite.remove(field);
    return fields.map((field) => ({ field, id: was.id ?? taskId }));
  });

  const merged = mergeBuilderEdits(given, rewrite.text(), taskId, ids);
  if (reasons.length === 0) return { ...merged, claim: claimOf(own, ticked) };
  const claim = { ...reasonIn(reasons.map(({ field }) => field)), about: reasons.map(({ id }) => id) };
  // A group is split before any of it is parked.
  const plan = canSplit(given, group) ? merged.plan : addField(merged.plan, taskId, claim.kind, claim.text);
  return { ...merged, plan, claim };
}

function claimOf(own: readonly Box[], ticked: ReadonlySet<Box>): Claim {
  if (ticked.size === 0) return { kind: 'none' };
  const open = own.flatMap((box) => (ticked.has(box) ? [] : (box.id ?? [])));
  return open.length === 0 ? { kind: 'done' } : { kind: 'partial', open };
}
