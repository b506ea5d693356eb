import { assignIds } from '../../documents/plan/edit.ts';
import { counted } from '../../documents/wording.ts';
import { missingIdentity, signingWouldPrompt, unfinishedOperation } from '../../git/readiness.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { countTasks } from '../../workflows/task-counts.ts';
import { commitOwnFiles, confirmOwnFiles } from '../build/clear-the-way.ts';
import { planObstacle, requirePlan } from '../plan-on-disk.ts';
import { sortChanges } from '../run/changes.ts';
import { confine } from '../run/confinement.ts';
import { recover } from '../run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from '../run/site.ts';
import { checkingAt } from '../run/verifier.ts';
import type { Setup } from '../setup.ts';
import { listSpecs } from '../surroundings.ts';
import { withBench } from './bench.ts';
import { Gate } from './gate.ts';
import type { Held, Item } from './item.ts';
import { Lander } from './lander.ts';

export interface LandingRequest {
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
      setup.view.say('result', lines.join('\n') || 'There is nothing to land.');
      return { ending: stop('finished', 'Nothing was changed.'), held: [] };
    }
    await commitPlan(site, request.trustChanges ?? false);
    return withBench(site, (bench) => conductLanding(site, bench, items, request));
  });
}

/** Every landing edits the plan, so it is committed first, with the specs, as a build does. */
export async function commitPlan(site: Site, trustChanges: boolean): Promise<void> {
  const { git, setup } = site;
  const unready = unfinishedOperation(git) ?? (await missingIdentity(git)) ?? (await signingWouldPrompt(git));
  if (unready) throw unready;
  await recover(site);
  const plan = requirePlan(setup.root);
  const obstacle = planObstacle(plan, (id) => site.landed.has(id));
  if (obstacle) throw obstacle;
  await confirmOwnFiles(site, await sortChanges(site), trustChanges);
  await commitOwnFiles(site, assignIds(plan, highestUsedId(site)));
}

async function conductLanding(site: Site, bench: Site, items: Item[], request: LandingRequest) {
  const { root, signal } = site.setup;
  const { sandbox, state } = await confine(bench);
  const checking = checkingAt(bench, sandbox);
  const branch = await site.git.query(['symbolic-ref', '--quiet', '--short', 'HEAD']);
  const gate = new Gate(bench, checking, sandbox);
  const lander = new Lander({ site, branch, gate, journal: bench.run, verifier: checking.verifier });
  const header = {
    workflow: request.workflow ?? 'merge',
    agents: [],
    branch,
    tasks: countTasks(requirePlan(root)),
    specs: listSpecs(root).length,
    limits: { attempts: null, usd: null, tokens: null, until: null },
    timeoutMs: 0,
    idleTimeoutMs: 0,
    checks: checking.checks.current.map(({ name }) => name),
    acceptedFailures: checking.accepted.names,
    sandbox: state,
    push: false,
  };
  const ending = await bench.run.conduct(header, async () => {
    for (const item of items) {
      if (await lander.settle(item)) request.onSettled?.(item);
      if (signal.aborted) return INTERRUPTED;
    }
    return lander.held.length === 0
      ? stop('finished', `Everything has landed on ${branch ?? 'HEAD'}.`)
      : stop('needs-person', `${counted(lander.held.length, 'commit')} did not land.`, request.fix);
  });
  return { ending, held: lander.held };
}
