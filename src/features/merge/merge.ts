// Lands commits that were made elsewhere: those of a loop, those of CI jobs, and the reverts of `review drop`.

import { requirePlan } from '../../config/read-plan.ts';
import type { Setup } from '../../config/setup.ts';
import { throwIfAny } from '../../errors.ts';
import { counted, gist } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { commitObstacle } from '../../git/readiness.ts';
import type { Held } from '../../journal/loop-record.ts';
import { note, warn } from '../../kernel/events.ts';
import { Meter } from '../../kernel/meter.ts';
import { failure } from '../../kernel/ports.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { UsersBranch } from '../../landing/branch.ts';
import { endDryRun, openRun } from '../../run/run.ts';
import { systemClock } from '../../system/clock.ts';
import { classifyChanges } from '../../workspace/changes.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { openCheckout } from '../../workspace/checkout.ts';
import { buildablePlan, commitOwnFiles, confirmOwnFiles } from '../../workspace/own-files.ts';
import { recover } from '../../workspace/recover.ts';
import { withScratchWorktree } from '../../workspace/scratch.ts';
import { prepareWorktree } from '../../workspace/set-up/install.ts';
import { updatingDependencies } from '../../workspace/set-up/update-checkout.ts';
import type { Item } from './item.ts';
import { landItem, type MergeTarget } from './land-item.ts';

interface MergeRequest {
  /** Called once the checkout's lock is held. */
  items(checkout: Checkout): Promise<Item[]>;
  /** The item has landed, or need not. */
  onSettled?(item: Item): void;
  /** What the user can do if an item is held back. */
  fix: string;
  trustChanges?: boolean;
  /** What the journal calls the run. */
  workflow?: 'merge' | 'revert';
}

/** Lands the items on the current branch, in order, and holds back each one that cannot land. */
export function mergeItems(setup: Setup, request: MergeRequest): Promise<{ ending: Stop; held: Held[] }> {
  return openRun(setup, async (run) => {
    const checkout = await openCheckout(run);
    const items = await request.items(checkout);
    const held: Held[] = [];
    if (items.length === 0 || setup.flags.dryRun) {
      const lines = items.map(({ commit, subject }) => `would land  ${commit.slice(0, 7)} ${subject}`);
      return { ending: endDryRun(setup, lines.join('\n') || 'There is nothing to land.'), held };
    }
    await commitPlan(checkout, request.trustChanges);

    const ending = await withScratchWorktree(checkout, async (scratch) => {
      const verifier = scratch.createVerifier({ found: await foundChecks(checkout.git, checkout.paths.prefix) });
      const target = { checkout, scratch, branch: new UsersBranch(checkout), verifier };
      return run.execute({
        workflow: request.workflow ?? 'merge',
        branch: checkout.branch,
        sandbox: (await scratch.confinement()).state,
        engines: [],
        meter: new Meter({ attempts: null, usd: null, tokens: null, until: null }, systemClock),
        verifier: target.verifier,
        plan: requirePlan(setup),
        header: { timeoutMs: 0, idleTimeoutMs: 0 },
        async work() {
          await prepareWorktree(checkout, scratch);
          await updatingDependencies(checkout, async () => {
            for (const item of items) {
              if (run.setup.signal.aborted) return;
              if (await landOrHoldBack(item, target, held)) request.onSettled?.(item);
            }
          });
          if (run.setup.signal.aborted) return INTERRUPTED;
          return held.length === 0
            ? stop('finished', `Everything has landed on ${checkout.branch ?? 'HEAD'}.`)
            : stop('needs-person', `${counted(held.length, 'commit')} did not land.`, request.fix);
        },
      });
    });
    return { ending, held };
  });
}

/** Every landing edits the plan, so the plan and the specs are committed first, as in a build. */
export async function commitPlan(checkout: Checkout, trustChanges?: boolean): Promise<void> {
  throwIfAny(await commitObstacle(checkout.git, checkout.paths.prefix));
  await recover(checkout);
  const plan = buildablePlan(checkout);
  await confirmOwnFiles(checkout, await classifyChanges(checkout), trustChanges);
  await commitOwnFiles(checkout, plan);
}

/** Returns whether the item has landed or need not. Otherwise it is added to `held`. */
async function landOrHoldBack(item: Item, target: MergeTarget, held: Held[]): Promise<boolean> {
  const { journal, setup } = target.checkout;
  const { commit, subject } = item;
  const needed = held.find((earlier) => item.needs.includes(earlier.commit));
  const outcome = needed ? failure(`it builds on ${needed.commit.slice(0, 7)}`) : await landItem(item, target);
  const name = `${commit.slice(0, 7)} "${gist(subject, 60)}"`;
  if (outcome.kind !== 'failed') {
    if (outcome.leftOut) note(journal, `Left out ${name}: ${outcome.leftOut}.`);
    return true;
  }
  if (setup.signal.aborted) return false;
  held.push({ commit, subject, reason: setup.redact(outcome.summary), fault: outcome.fault });
  warn(journal, `Held back ${name}: ${outcome.summary}`);
  return false;
}
