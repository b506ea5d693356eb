import type { Verifier } from '../../checks/verifier.ts';
import { requirePlan } from '../../config/read-plan.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { gist, listed, paragraphs } from '../../formats/wording.ts';
import type { Git } from '../../git/git.ts';
import { stagePatch } from '../../git/patches.ts';
import { addToIndex, addTracked, writeTree } from '../../git/staging.ts';
import { readStatus, type StatusEntry } from '../../git/status.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import type { UsersBranch } from '../../landing/branch.ts';
import { withDependencies } from '../../landing/dependency-gate.ts';
import { contentGate } from '../../landing/gates.ts';
import { type Gate, land, landedEvent, type WorkToLand } from '../../landing/landing.ts';
import { submoduleGate } from '../../landing/submodule-gate.ts';
import { highestId } from '../../plan/edit.ts';
import type { Plan } from '../../plan/parse.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { withTrailers } from '../../plan/trailers.ts';
import { saveLessons } from '../../run/memory/store.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { withOnlyStagedFiles } from '../../workspace/hide-files.ts';
import { fromProject } from '../../workspace/paths.ts';
import type { ScratchWorktree } from '../../workspace/scratch.ts';
import type { Item, Resolved } from './item.ts';

export interface MergeTarget {
  /** The checkout whose branch moves. */
  checkout: Checkout;
  branch: UsersBranch;
  /** Where items are applied and checked. */
  scratch: ScratchWorktree;
  verifier: Verifier;
}

/** An item's changes as they were applied to one commit. */
interface Applied {
  resolved: Resolved;
  base: string;
  /** The real plan that it was resolved against. */
  planBefore: Plan;
  isRecord: boolean;
}

/** Gives an item to the landing. If the user commits meanwhile, it is applied again on their commit. */
export async function landItem(item: Item, target: MergeTarget): Promise<Resolved | Failure> {
  const { checkout, scratch, branch, verifier } = target;
  await branch.rereadTip();
  await scratch.reset(branch.tip);
  let applied = null as Applied | null;

  const checks: Gate = (change, signal) =>
    withOnlyStagedFiles(scratch, () =>
      verifier.verify(change, { checks: applied?.resolved.checks ?? [], ignorePathFilters: true }, signal),
    );
  const work: WorkToLand = {
    get taskId() {
      return applied?.resolved.task?.id;
    },
    gates: [submoduleGate(scratch), contentGate(scratch), withDependencies(scratch, checks)],
    async stage() {
      if (applied?.base === scratch.base) await addTracked(scratch.git);
      else {
        const result = await apply(item, target);
        if ('kind' in result) return result;
        applied = result;
      }
      return stagedWork(applied, target);
    },
  };
  const result = await land(work, scratch, branch, checkout.setup.signal);
  if (result.kind === 'failed') return result;
  if (result.kind === 'obstructed') return failure(result.text);
  if (result.kind === 'stop' || !applied) return failure('it was interrupted');

  const { task, reverts, plan } = applied.resolved;
  for (const id of reverts ?? []) checkout.landed.delete(id);
  if (task && result.kind === 'landed') {
    for (const id of task.group ?? [task.id]) checkout.landed.add(id);
    checkout.journal.record(landedEvent(task, result, checkout.paths.plan, verifier.recordLanding().checked));
  }
  // No commit brings a plan that git ignores, or the annotations of one that is not vralphy's, so they are written here.
  const file = checkout.planFile();
  if (checkout.setup.planSource.kind !== 'own' || file.read() === applied.planBefore.text) file.write(plan.text);
  checkout.checkpoint.reserveIdsUpTo(highestId(plan));
  checkout.journal.record({ type: 'progress', tasks: countTasks(plan) });
  return applied.resolved;
}

/** Stages the item's patch, its plan and its lessons on the scratch worktree's base. */
async function apply(item: Item, { checkout, scratch }: MergeTarget): Promise<Applied | Failure> {
  const { paths } = checkout;
  const { git } = scratch;
  const changesPlan = async (where: Git) => (await readStatus(where)).entries.some(({ path }) => path === paths.plan);
  if (await changesPlan(checkout.git)) return failure('the plan has uncommitted changes');
  const planBefore = requirePlan(checkout.setup);
  const resolved = item.resolve(planBefore, checkout.ids);
  if (resolved.kind !== 'resolved') return resolved;

  const unmerged = resolved.patch ? await stagePatch(git, resolved.patch, paths.guide) : [];
  if (typeof unmerged === 'string') return failure(`git cannot apply it: ${gist(unmerged, 300)}`);
  const conflicts = unmerged.filter((path) => path !== paths.plan);
  if (conflicts.length > 0) return failure(`it conflicts in ${listed(conflicts)}`, '', 'conflict');

  scratch.planFile().write(resolved.plan.text);
  if (await changesPlan(git)) await addToIndex(git, [paths.plan]);
  const isRecord =
    !resolved.task && !resolved.reverts && (await stagedFiles(git)).every(({ path }) => path === paths.plan);
  if (saveLessons(scratch.setup, resolved.lessons ?? [])) await addToIndex(git, [paths.prefix + LAYOUT.memories]);
  return { resolved, base: scratch.base, planBefore, isRecord };
}

async function stagedWork(
  { resolved, isRecord }: Applied,
  { checkout, scratch }: MergeTarget,
): ReturnType<WorkToLand['stage']> {
  const { plan, prefix } = checkout.paths;
  const { message, trailers, task } = resolved;
  if (ticksOf(requirePlan(scratch.setup)) !== ticksOf(resolved.plan))
    return failure('a check or a git hook changed a tick');
  const staged = await stagedFiles(scratch.git);
  if (isRecord && staged.length === 0) return { kind: 'no-commit' };
  return {
    kind: 'staged',
    taskId: task?.id,
    tree: await writeTree(scratch.git),
    files: fromProject(
      prefix,
      staged.filter(({ path }) => path !== plan),
    ),
    message: paragraphs(message, trailers),
    finalMessage: (fromHooks) => checkout.setup.redact(trailers ? withTrailers(fromHooks, trailers) : message),
    isRecord,
  };
}

async function stagedFiles(git: Git): Promise<StatusEntry[]> {
  return (await readStatus(git)).entries.filter(({ staged }) => staged);
}

function ticksOf({ tasks }: Plan): string {
  return tasks.flatMap(({ id, state }) => (state === 'done' ? [id] : [])).join();
}
