import { requirePlan } from '../config/read-plan.ts';
import type { Setup } from '../config/setup.ts';
import { throwIfAny } from '../errors.ts';
import { buildablePlan, commitOwnFiles, confirmOwnFiles } from '../features/build/prepare-checkout.ts';
import { counted } from '../formats/wording.ts';
import { commitObstacle } from '../git/readiness.ts';
import { INTERRUPTED, type Stop, stop } from '../kernel/stop.ts';
import type { Held, Item } from '../landing/item.ts';
import { Lander } from '../landing/lander.ts';
import { sortChanges } from '../workspace/changes.ts';
import { checkingAt } from '../workspace/checks.ts';
import { confine } from '../workspace/confinement.ts';
import { recover } from '../workspace/recover.ts';
import { withScratchWorktree } from '../workspace/scratch.ts';
import { openSite, type Site } from '../workspace/site.ts';
import { holdingCheckout } from './hold.ts';
import { NO_LIMITS } from './run.ts';
import { describeOnly, openingOf } from './start.ts';

interface LandingRequest {
  /** Asked for once the checkout is held. */
  items(site: Site): Promise<Item[]>;
  /** The item has landed, or need not. */
  onSettled?(item: Item): void;
  /** The way out, should some item be held back. */
  fix: string;
  trustChanges?: boolean;
  /** What the journal calls it. */
  workflow?: 'merge' | 'revert';
}

/** Lands items on the current branch, in order. The branch moves only to a tree on which the checks have passed. */
export function land(setup: Setup, request: LandingRequest): Promise<{ ending: Stop; held: Held[] }> {
  return holdingCheckout(setup, async () => {
    const site = await openSite(setup);
    const items = await request.items(site);
    if (items.length === 0 || setup.flags.dryRun) {
      const lines = items.map(({ commit, subject }) => `would land  ${commit.slice(0, 7)} ${subject}`);
      return { ending: describeOnly(setup, lines.join('\n') || 'There is nothing to land.'), held: [] };
    }
    await commitPlan(site, request.trustChanges);
    return withScratchWorktree(site, (scratch) => conductLanding(site, scratch, items, request));
  });
}

/** Every landing edits the plan, so it is committed first, with the specs, as a build does. */
export async function commitPlan(site: Site, trustChanges?: boolean): Promise<void> {
  throwIfAny(await commitObstacle(site.git, site.places.prefix));
  await recover(site);
  const plan = buildablePlan(site);
  await confirmOwnFiles(site, await sortChanges(site), trustChanges);
  await commitOwnFiles(site, plan);
}

async function conductLanding(site: Site, scratch: Site, items: Item[], request: LandingRequest) {
  const { setup } = site;
  const sandbox = await confine(scratch);
  const checking = checkingAt(scratch, { memory: scratch.checkpoint.data });
  const branch = await site.git.currentBranch();
  const lander = new Lander({ site, scratch, branch, verifier: checking.verifier });
  const own = { workflow: request.workflow ?? 'merge', limits: NO_LIMITS, timeoutMs: 0, idleTimeoutMs: 0 };
  const opening = openingOf(setup, { ...own, branch, sandbox, checking, engines: [], plan: requirePlan(setup.root) });
  const ending = await scratch.run.conduct(opening, async () => {
    for (const item of items) {
      if (await lander.settle(item)) request.onSettled?.(item);
      if (scratch.setup.signal.aborted) return INTERRUPTED;
    }
    return lander.held.length === 0
      ? stop('finished', `Everything has landed on ${branch ?? 'HEAD'}.`)
      : stop('needs-person', `${counted(lander.held.length, 'commit')} did not land.`, request.fix);
  });
  return { ending, held: lander.held };
}
