import { requirePlan } from '../../config/read-plan.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { listSpecs } from '../../config/specs.ts';
import { commitObstacle } from '../../git/readiness.ts';
import type { Stop } from '../../kernel/stop.ts';
import { refuseAgent } from '../../run/control/inside-run.ts';
import { holdingCheckout } from '../../run/hold.ts';
import { describeOnly } from '../../run/start.ts';
import { sortChanges, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import type { Site } from '../../workspace/site.ts';
import { siteOnBranch, switchBranch } from './branch.ts';
import { conductBuild } from './conduct.ts';
import { describeFirstCall } from './dry-run.ts';
import { jobFor } from './job.ts';
import { buildablePlan, commitOwnFiles, confirmOwnFiles, settleUncommitted } from './prepare-checkout.ts';
import type { Narrowing } from './scope.ts';

export interface BuildOptions extends Narrowing {
  /** `null` for as many as it takes. */
  attempts: number | null;
  acceptFailures?: boolean;
  trustChanges?: boolean;
  worktree?: boolean;
  branch?: string;
  pr?: boolean;
}

export async function build(session: Session, options: BuildOptions): Promise<Stop> {
  refuseAgent(session);
  const setup = loadSetup(session);
  if (!options.pr) return buildIn(setup, options);
  return (await import('./pull-request.ts')).buildForPullRequest(setup, options, buildIn);
}

async function buildIn(setup: Setup, options: BuildOptions): Promise<Stop> {
  // A build in a worktree only reads this checkout, so it can start beside a run that holds it.
  const ending = await (options.worktree ? start(setup, options) : holdingCheckout(setup, () => start(setup, options)));
  if ('kind' in ending) return ending;
  const { inWorktree } = await import('../loops/start.ts');
  return inWorktree(ending, options, (beside) => buildIn(beside, { ...options, worktree: false, branch: undefined }));
}

/**
 * Builds in this checkout, or returns its site if the build is for a worktree.
 * Whatever can refuse the run comes before whatever changes the checkout.
 */
async function start(setup: Setup, options: BuildOptions): Promise<Stop | Site> {
  const { site, newBranch } = await siteOnBranch(setup, options);
  const plan = buildablePlan(site);
  const [job, changes, obstacle] = await Promise.all([
    jobFor(site, plan, options),
    sortChanges(site),
    setup.flags.dryRun ? null : commitObstacle(site.git, site.places.prefix),
  ]);
  if (obstacle) throw obstacle;
  // So that a spec which is too large is refused before it is committed.
  listSpecs(setup.root);
  if (setup.flags.dryRun) {
    for (const problem of [uncommittedObstacle(changes), unconfirmedObstacle(changes)])
      if (problem) setup.view.say('warning', `A real build would stop here. ${problem.message}`);
    return describeOnly(setup, describeFirstCall(site, job, plan));
  }

  await confirmOwnFiles(site, changes, options.trustChanges);
  if (options.worktree || (await settleUncommitted(site, changes)) === 'worktree') return site;
  if (newBranch) await switchBranch(site, newBranch, '--no-track', '--create');
  const isClean = changes.status.head && changes.status.entries.length === 0;
  if (isClean && !newBranch && plan.text === site.run.planFile().read()) return conductBuild(site, job, plan, changes);
  await commitOwnFiles(site, plan);
  // A hook may have reformatted the plan.
  return conductBuild(site, job, requirePlan(setup.root), await sortChanges(site));
}
