// The specs, the plan and `.vralphy/` are committed before anything lands, since every landing edits the plan.

import { join } from 'node:path';
import { planObstacle, requirePlan } from '../config/read-plan.ts';
import { throwIfAny } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { refuseOversize } from '../formats/limits.ts';
import { listed } from '../formats/wording.ts';
import { addToIndex } from '../git/staging.ts';
import { warn } from '../kernel/events.ts';
import { stopIfInterrupted } from '../kernel/stop.ts';
import { assignIds } from '../plan/edit.ts';
import type { Plan } from '../plan/parse.ts';
import { statOf } from '../system/file-contents.ts';
import { type Changes, classifyChanges, unconfirmedObstacle } from './changes.ts';
import type { Checkout } from './checkout.ts';
import { refuseProtectedBranch } from './refusing-hooks.ts';

/** How long a question at the start of a run waits before its first choice is taken. */
export const DIALOGUE_TIMEOUT_MS = 60_000;

/** The plan, with an id on every unfinished task. A plan that cannot be built is refused. */
export function buildablePlan(checkout: Checkout): Plan {
  const { ids } = checkout;
  const plan = requirePlan(checkout.setup);
  throwIfAny(planObstacle(plan, ids.isLanded));
  checkout.checkpoint.reserveIdsUpTo(ids.highestUsed);
  return assignIds(plan, ids.highestUsed);
}

/** Refuses specs or settings that changed while an agent ran, unless the user says that the change is theirs. */
export async function confirmOwnFiles(
  { setup, checkpoint }: Checkout,
  changes: Changes,
  isTrusted = false,
): Promise<void> {
  const obstacle = isTrusted ? null : unconfirmedObstacle(changes);
  const choices = [
    { name: 'No, stop', value: false },
    { name: 'Yes, the change is mine', value: true },
  ];
  if (obstacle && !(await setup.dialogue?.choose(`${obstacle.message} Is it yours?`, choices, DIALOGUE_TIMEOUT_MS)))
    throw obstacle;
  checkpoint.setUnconfirmed([]);
}

/** Commits the specs, this plan and `.vralphy/`. Returns the changes that are left. */
export async function commitOwnFiles(checkout: Checkout, plan: Plan): Promise<Changes> {
  checkout.planFile().write(plan.text);
  const before = await classifyChanges(checkout);
  const isUpToDate = before.own.length === 0 && before.noise.length === 0 && before.status.head !== null;
  if (!isUpToDate) await commitChangedOwnFiles(checkout, before);
  checkout.setBase(await checkout.git.head(), await checkout.git.currentBranch());
  // A hook may have reformatted files as they were committed.
  return isUpToDate ? before : classifyChanges(checkout);
}

async function commitChangedOwnFiles(checkout: Checkout, { own, status, noise }: Changes): Promise<void> {
  const { committer, paths, git, journal, setup } = checkout;
  // Committing a file of lessons that is over its limit would read it all, and keep it for good.
  if (own.includes(paths.prefix + LAYOUT.memories))
    refuseOversize('memories', LAYOUT.memories, statOf(join(setup.root, LAYOUT.memories))?.size ?? 0);
  // Until git has staged them once, these would be taken for the work of a check or a task.
  await addToIndex(git, noise);
  const files = status.entries.filter(({ path }) => own.includes(path));
  const refusal = own.some((path) => path !== paths.plan)
    ? await committer.commitFiles(files, 'chore: update the specs and the plan', setup.signal)
    : undefined;
  if (refusal === null) return;
  // What follows skips the hooks. A hook that formats every file must not reach the user's uncommitted ones.
  const isInCopy = status.entries.some(({ path }) => !own.includes(path));
  if (own.length > 0 || status.head === null) await refuseProtectedBranch(checkout, { isInCopy });
  stopIfInterrupted(setup.signal);
  if (refusal)
    warn(
      journal,
      `Only the plan is committed, and not ${listed(own.filter((path) => path !== paths.plan))}, as ${refusal.summary}`,
    );
  if (own.includes(paths.plan)) await committer.commitRecord(paths.plan, 'chore: update the plan');
  else if (status.head === null) await committer.commitNothing('chore: begin');
}
