import { counted } from '../../documents/wording.ts';
import { throwIfAny } from '../../errors.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { buildablePlan, commitOwnFiles, confirmOwnFiles } from '../build/clear-the-way.ts';
import { sortChanges } from '../run/changes.ts';
import { confine } from '../run/confinement.ts';
import { holdingCheckout } from '../run/hold.ts';
import { recover } from '../run/recover.ts';
import { NO_LIMITS } from '../run/run.ts';
import { openSite, type Site } from '../run/site.ts';
import { describeOnly, openingOf } from '../run/start.ts';
import { checkingAt } from '../run/verifier.ts';
import type { Setup } from '../setup.ts';
import { requirePlan } from '../tasks/plan-on-disk.ts';
import type { Held, Item } from './item.ts';
import { Lander } from './lander.ts';
import { withScratchWorktree } from './scratch.ts';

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
  const opening = openingOf(setup, { ...own, branch, sandbox, checking, crew: [], plan: requirePlan(setup.root) });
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
