import type { IdHistory } from './ids.ts';
import { type Claim, mergeBuild, onlyTicks } from './merge-build.ts';
import { mergePlanning, unreadableWork } from './merge-plan.ts';
import { isTooLarge, isUnfinished, type Plan, parsePlan } from './parse.ts';
import { Repair } from './repair.ts';
import { type Problem, planProblems } from './validate.ts';

export { carryOver as rebaseEdits } from './carry-over.ts';
export { transplant as mergeBranchEdits } from './transplant.ts';
export { withoutUnverifiedTicks } from './unverified-ticks.ts';
export type { Claim };

type MergeRules = { kind: 'build'; taskId: string | null } | { kind: 'plan' };

interface Merged {
  /** With the assigned task still open, whatever was claimed. */
  plan: Plan;
  claim: Claim;
  /** One sentence for each kind of change that was undone. */
  putBack: string[];
  /** For the planner to mend, by the lines of its proposal. A build has none. */
  problems: Problem[];
}

const NO_TASK = 'In this plan no task can be found. Write each as a checkbox item, as in "- [ ] Add the login form".';

/** Merges the plan as an attempt left it (`null` if deleted) into the plan as it stood. */
export function mergeProposal(before: Plan, proposal: string | null, rules: MergeRules, ids: IdHistory): Merged {
  const unchanged: Merged = { plan: before, claim: { kind: 'none' }, putBack: [], problems: [] };
  const refuse = (what: string, message: string, line = 1): Merged => ({
    ...unchanged,
    putBack: before.text === '' ? [] : [`Put back the plan, which ${what}.`],
    problems: rules.kind === 'plan' ? [{ line, message }] : [],
  });
  if (proposal === null) return refuse('was deleted', NO_TASK);
  if (proposal.trim() === '' && before.text.trim() !== '') return refuse('was emptied', NO_TASK);
  if (isTooLarge(proposal)) return refuse('had grown too large to read', 'The plan is too large to read. Shorten it.');

  if (rules.kind === 'build') {
    if (proposal === before.text) return unchanged;
    const assigned = before.layout.boxes.find((box) => box.id !== null && box.id === rules.taskId && isUnfinished(box));
    if (assigned && onlyTicks(before, proposal, assigned)) return { ...unchanged, claim: { kind: 'done' } };
    const repair = new Repair(before, parsePlan(proposal), ids);
    const claim = mergeBuild(repair, assigned);
    return { plan: repair.plan, claim, putBack: repair.sentences(), problems: [] };
  }

  const proposed = proposal === before.text ? before : parsePlan(proposal);
  const unreadable = proposed !== before && proposed.tasks.length === 0 ? unreadableWork(before, proposed) : null;
  const finished = new Set(before.tasks.filter((task) => task.state === 'done').map((task) => task.id));
  const problems = planProblems(proposed, (id) => finished.has(id) || ids.isLanded(id));
  if (unreadable !== null && problems.length === 0) return refuse('had no task left to read', NO_TASK, unreadable);
  const repair = new Repair(before, proposed, ids);
  if (!mergePlanning(repair)) {
    return refuse('had changes that could not be merged', 'Keep finished tasks and answer: lines as they were.');
  }
  // Reopening a task can bring out a fault that did not matter while it was ticked.
  const remaining = problems.length > 0 ? problems : planProblems(repair.plan, ids.isLanded);
  return { ...unchanged, plan: repair.plan, putBack: repair.sentences(), problems: remaining };
}

export function mergeBuilderEdits(
  given: Plan,
  text: string | null,
  taskId: string | null,
  ids: IdHistory,
): Omit<Merged, 'problems'> {
  return mergeProposal(given, text, { kind: 'build', taskId }, ids);
}

export function mergePlannerEdits(given: Plan, text: string | null, ids: IdHistory): Omit<Merged, 'claim'> {
  return mergeProposal(given, text, { kind: 'plan' }, ids);
}
