/**
 * The plan that an agent leaves behind is only a proposal. No merge adds a tick, reuses an id or loses an answer, and
 * the lines that no accepted edit touches stay byte for byte as they were. Every merge takes the same steps:
 *
 * 1. `operations/normalize.ts` corrects an agent's ticks, ids and broken markup, which change how other lines are read.
 * 2. `operations/read.ts` reads the remaining difference as a list of operations.
 * 3. `operations/policy.ts` accepts or refuses each one, by the role of whoever made it.
 * 4. `operations/replay.ts` replays the accepted ones on the trusted plan, and verifies the result.
 */
import { addField, assignIds, highestId, rewriteWaits, stepsOf, tickedText } from './edit.ts';
import { type Field, isReason } from './fields.ts';
import { type BranchChange, type IdHistory, type IsLanded, idsForBranch, renumber } from './ids.ts';
import { fieldKey, matchTasks } from './match.ts';
import { BUILDER_STEPS, normalize, PLANNER_STEPS } from './operations/normalize.ts';
import { builderPolicy, Decisions, plannerPolicy, rebasePolicy } from './operations/policy.ts';
import { type Edits, type Operation, readEdits } from './operations/read.ts';
import { replay } from './operations/replay.ts';
import type { Box } from './outline.ts';
import { missingFrom } from './pair.ts';
import { isTooLarge, isUnfinished, type Plan, parsePlan, taskBoxes } from './parse.ts';
import { Rewrite } from './rewrite.ts';
import { type Problem, planProblems, unreadableWork } from './validate.ts';

/** What a builder says about its own task. */
export type Claim = { kind: 'done' } | Reason | { kind: 'partial'; open: string[] } | { kind: 'none' };

interface Reason {
  kind: 'blocked' | 'question';
  text: string;
  /** In a group: the tasks under which it was written. */
  about?: string[];
}

interface Merged {
  plan: Plan;
  /** One sentence for each kind of edit that was undone. */
  putBack: string[];
}

const TOO_LARGE = 'had grown too large to read';
const NO_TASK = 'In this plan no task can be found. Write each as a checkbox item, as in "- [ ] Add the login form".';

/**
 * Merges the text that a builder left (`null` if it deleted the file) into the plan that it was given. Its task stays
 * open even if it claims to be done, and a reason that it gives for stopping is written under the task.
 */
export function mergeBuilderEdits(
  given: Plan,
  text: string | null,
  taskId: string | null,
  ids: IdHistory,
): Merged & { claim: Claim } {
  const own = taskBoxes(given).find((box) => box.id !== null && box.id === taskId && isUnfinished(box));
  // Most builders change nothing but their tick.
  if (own?.id && stepsOf(given, own).length === 0 && text === tickedText(given, own.id))
    return { plan: given, putBack: [], claim: { kind: 'done' } };
  const proposal = readProposal(given, text);
  if (typeof proposal === 'string') return { ...refusedWhole(given, proposal), claim: { kind: 'none' } };
  if (proposal === given) return { plan: given, putBack: [], claim: { kind: 'none' } };
  const decisions = new Decisions(builderPolicy(given, own, ids.isLanded));
  const edits = readEdits(given, normalize(proposal, BUILDER_STEPS, { given, own, decisions, ids }));
  const merged = withIds(replayWhatFits(edits, decisions, given, ids.isLanded), given, ids);
  const claim = claimIn(edits, decisions.refused, own);
  const plan = own?.id && 'text' in claim ? addField(merged, own.id, claim.kind, claim.text) : merged;
  return { plan, claim, putBack: decisions.sentences() };
}

/** The policy refuses a builder's tick, `blocked:` and `question:` as edits, and they are read here as its claim. */
function claimIn({ operations }: Edits, refused: Operation[], own: Box | undefined): Claim {
  const added = refused.flatMap((one) => (one.kind === 'add-field' && one.task === own ? one.field : []));
  // When only the first line of a task is deleted, its fields fall to the task above, and are no claim on that one.
  const orphaned = operations.flatMap((one) => (one.kind === 'remove-task' ? one.task.fields : []));
  const reasons = missingFrom(orphaned, added, fieldKey).filter(({ name }) => isReason(name));
  if (reasons.length === 0)
    return { kind: refused.some(({ kind, task }) => kind === 'tick' && task === own) ? 'done' : 'none' };
  return reasonIn(reasons);
}

/** A blocker and a question together make one question, so that its answer alone reopens the task. */
export function reasonIn(reasons: readonly Field[]): Reason {
  const kind = reasons.some(({ name }) => name === 'question') ? 'question' : 'blocked';
  return { kind, text: reasons.flatMap(({ values }) => values).join(' ') };
}

/**
 * Merges a planning pass. The `problems` are for the next pass to fix, and give the lines of the planner's own text.
 */
export function mergePlannerEdits(given: Plan, text: string | null, ids: IdHistory): Merged & { problems: Problem[] } {
  const refuse = (why: string, message: string, line = 1) => ({
    ...refusedWhole(given, why),
    problems: [{ line, message }],
  });
  const proposal = readProposal(given, text);
  if (typeof proposal === 'string')
    return refuse(proposal, proposal === TOO_LARGE ? 'The plan is too large to read. Shorten it.' : NO_TASK);
  const finished = new Set(given.tasks.filter(({ state }) => state === 'done').map(({ id }) => id));
  const problems = planProblems(proposal, (id) => finished.has(id) || ids.isLanded(id));
  const unreadable = proposal !== given && proposal.tasks.length === 0 ? unreadableWork(given, proposal) : null;
  if (unreadable !== null && problems.length === 0) return refuse('had no task left to read', NO_TASK, unreadable);

  const decisions = new Decisions(plannerPolicy(given, ids.isLanded));
  const edits = readEdits(given, normalize(proposal, PLANNER_STEPS, { given, decisions, ids }));
  const accepted = edits.operations.filter((operation) => decisions.accepts(operation));
  const [merged] = replay(edits, accepted, given);
  if (!merged?.isWhole)
    return refuse('had changes that could not be merged', 'Keep finished tasks and answer: lines as they were.');
  const plan = withIds(merged.plan, given, ids);
  // Undoing a tick can bring out a fault that did not matter while the task was finished.
  return {
    plan,
    putBack: decisions.sentences(),
    problems: problems.length > 0 ? problems : planProblems(plan, ids.isLanded),
  };
}

/**
 * Replays the merged edits that made `after` out of `before` on `current`, which others have changed meanwhile. The
 * ids of new tasks must be unique across all three.
 */
export function rebaseEdits(before: Plan, after: Plan, current: Plan): Plan {
  if (after.text === before.text) return current;
  return current.text === before.text ? after : rebase(before, after, current);
}

/** Merges a change from another branch into `current`, without its ticks. Also gives the id that its task has here. */
export function mergeBranchEdits(
  change: BranchChange,
  current: Plan,
  history: IdHistory,
): { plan: Plan; taskId: string | null } {
  const ids = idsForBranch(change, current, history);
  const renumbered = (plan: Plan) => {
    const rewrite = new Rewrite(plan);
    renumber(rewrite, taskBoxes(plan), ids);
    return rewrite.apply();
  };
  const before = renumbered(change.before);
  const after = withoutUnverifiedTicks(renumbered(change.after), before);
  const finished = [...taskBoxes(change.after), ...taskBoxes(change.before)].find(({ id }) => id === change.taskId);
  const taskId = change.taskId && ((finished && ids.get(finished)) ?? change.taskId);
  return { plan: rebase(before, after, current), taskId };
}

/** Removes every tick that `before` lacks, also from a task that is new or has lost its id. All other edits stay. */
export function withoutUnverifiedTicks(plan: Plan, before: Plan): Plan {
  const origins = matchTasks(before, plan);
  const rewrite = new Rewrite(plan);
  for (const box of taskBoxes(plan)) {
    if (box.mark === 'ticked' && origins.get(box)?.mark !== 'ticked') rewrite.setTick(box.line, false);
  }
  return rewrite.apply();
}

function rebase(before: Plan, after: Plan, current: Plan): Plan {
  const idsIn = ({ tasks }: Plan) => new Set(tasks.map(({ id }) => id));
  const [inBefore, inAfter, inCurrent] = [idsIn(before), idsIn(after), idsIn(current)];
  // A task that has left the plan is finished or no longer wanted, so a new one need not wait for it.
  const rewrite = new Rewrite(after);
  for (const box of taskBoxes(after).filter(({ id }) => !inBefore.has(id))) {
    rewriteWaits(rewrite, box, (id) => (inBefore.has(id) && !inCurrent.has(id) ? null : id));
  }
  const isLanded = (id: string) => !inAfter.has(id) && !inCurrent.has(id);
  return replayWhatFits(readEdits(before, rewrite.apply()), new Decisions(rebasePolicy(current)), current, isLanded);
}

/** Replays all the accepted edits or, if that would misread or break the plan, as many as do not. */
function replayWhatFits(edits: Edits, decisions: Decisions, trusted: Plan, isLanded: IsLanded): Plan {
  const known = new Set(planProblems(trusted, isLanded).map(({ message }) => message));
  const isUsable = (plan: Plan) => planProblems(plan, isLanded).every(({ message }) => known.has(message));
  const accepted = edits.operations.filter((operation) => decisions.accepts(operation));
  for (const { plan, isWhole } of replay(edits, accepted, trusted)) {
    if (!isUsable(plan)) continue;
    if (!isWhole) decisions.report('Left out some changes to the plan, as they could not be merged');
    return plan;
  }
  decisions.report('Put the plan back as it stood, as the changes to it could not be merged');
  return trusted;
}

/** Parses an agent's text, or says why none of it can be used. */
function readProposal(given: Plan, text: string | null): Plan | string {
  if (text === given.text) return given;
  if (text === null) return 'was deleted';
  if (text.trim() === '' && given.text.trim() !== '') return 'was emptied';
  return isTooLarge(text) ? TOO_LARGE : parsePlan(text, given.path);
}

function refusedWhole(given: Plan, why: string): Merged {
  return { plan: given, putBack: given.text === '' ? [] : [`Put back the plan, which ${why}.`] };
}

/** A task that was put back may still lack an id. */
function withIds(plan: Plan, given: Plan, { highestUsed }: IdHistory): Plan {
  return assignIds(plan, Math.max(highestUsed, highestId(given)));
}
