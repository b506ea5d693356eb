import { assignIds } from '../../documents/plan/edit.ts';
import type { Plan } from '../../documents/plan/parse.ts';
import { readyTasks } from '../../documents/plan/validate.ts';
import { Git } from '../../git/git.ts';
import { pusherFor } from '../../git/pusher.ts';
import { awaitIndex, missingIdentity, signingWouldPrompt, unfinishedOperation } from '../../git/readiness.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { isNamed, longestChainFirst } from '../../workflows/build/order.ts';
import { pickFrom } from '../../workflows/build/workflow.ts';
import { describeCall } from '../agent.ts';
import { refuseAgent } from '../inside-run.ts';
import { planObstacle, requirePlan } from '../plan-on-disk.ts';
import { type Changes, sortChanges, uncommittedObstacle, unconfirmedObstacle } from '../run/changes.ts';
import { recover } from '../run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from '../run/site.ts';
import type { Session } from '../session.ts';
import { loadSetup, type Setup } from '../setup.ts';
import { standingOf, switchTo } from './branch.ts';
import { commitOwnFiles, confirmOwnFiles, settleUncommitted } from './clear-the-way.ts';
import { conductBuild } from './conduct.ts';
import { type Readied, ready } from './ready.ts';
import { type Narrowing, scopeOf } from './scope.ts';

export interface BuildOptions extends Narrowing {
  /** `null` for as many as it takes. */
  attempts: number | null;
  acceptFailures?: boolean;
  trustChanges?: boolean;
  worktree?: boolean;
  branch?: string;
  pr?: boolean;
}

/** Builds the plan. Whatever can refuse the run comes before whatever changes the checkout. */
export async function build(session: Session, options: BuildOptions): Promise<Stop> {
  refuseAgent(session);
  const setup = loadSetup(session);
  if (!options.pr) return buildIn(setup, options);
  return (await import('../pull-request/build.ts')).buildForPullRequest(setup, options, buildIn);
}

async function buildIn(setup: Setup, options: BuildOptions): Promise<Stop> {
  // A build in a worktree only reads this checkout, so it can start beside a run that holds it.
  const hold: typeof holdingCheckout = options.worktree ? (_, work) => work() : holdingCheckout;
  const ending = await hold(setup, async () => {
    const { site, newBranch } = await siteOnBranch(setup, options);
    const plan = await buildablePlan(site);
    const scope = scopeOf(plan, options, setup.view);
    const [changes, readied] = await Promise.all([sortChanges(site), ready(site, options)]);
    const mayPush = setup.settings.push && !options.worktree;
    const push = mayPush
      ? await pusherFor(new Git(site.repository, setup.env), newBranch ?? changes.status.branch)
      : null;
    if (setup.flags.dryRun) return dryRun(site, plan, scope, changes, readied);

    await confirmOwnFiles(site, changes, options.trustChanges ?? false);
    if (options.worktree || (await settleUncommitted(site, changes)) === 'worktree') return site;
    if (newBranch) await site.git.run(['switch', '--quiet', '--no-track', '--create', newBranch]);
    const start = await startingPoint(site, plan, newBranch ? null : changes);
    return conductBuild(site, { ...readied, ...start, attempts: options.attempts, scope, push });
  });
  if ('kind' in ending) return ending;
  const { inWorktree } = await import('./worktree.ts');
  return inWorktree(ending, options, (beside) => buildIn(beside, { ...options, worktree: false, branch: undefined }));
}

/** The plan and the tree once vralphy's own files are committed. A tree that was just seen clean needs no second look. */
async function startingPoint(site: Site, plan: Plan, seen: Changes | null): Promise<{ plan: Plan; changes: Changes }> {
  const isClean = seen?.status.head && seen.status.entries.length === 0 && plan.text === site.run.planFile().read();
  if (isClean) return { plan, changes: seen };
  await commitOwnFiles(site, plan);
  // A hook may have reformatted the plan.
  return { plan: requirePlan(site.setup.root), changes: await sortChanges(site) };
}

/** The site once git and the last run are in order, on the branch that `--branch` names if that exists. */
async function siteOnBranch(
  setup: Setup,
  { branch, worktree }: BuildOptions,
): Promise<{ site: Site; newBranch?: string }> {
  const site = await openSite(setup);
  const midway = unfinishedOperation(site.git);
  if (midway) throw midway;
  if (!setup.flags.dryRun && !worktree) {
    await recover(site);
    await awaitIndex(site.git);
  }
  const standing = branch === undefined ? 'current' : await standingOf(site, branch);
  if (branch === undefined || standing === 'current' || worktree || setup.flags.dryRun) return { site };
  if (standing === 'new') return { site, newBranch: branch };
  await switchTo(site, branch);
  return { site: await openSite(setup) };
}

/** The plan, with an id on every unfinished task. */
async function buildablePlan(site: Site): Promise<Plan> {
  const { git, setup } = site;
  const plan = requirePlan(setup.root);
  const ofGit = setup.flags.dryRun ? [] : await Promise.all([missingIdentity(git), signingWouldPrompt(git)]);
  const obstacle = [planObstacle(plan, (id) => site.landed.has(id)), ...ofGit].find(Boolean);
  if (obstacle) throw obstacle;
  site.checkpoint.data.highestId = highestUsedId(site);
  return assignIds(plan, site.checkpoint.data.highestId);
}

function dryRun(site: Site, plan: Plan, scope: ReadonlySet<string> | null, changes: Changes, readied: Readied): Stop {
  const { setup, checkpoint } = site;
  for (const obstacle of [uncommittedObstacle(changes), unconfirmedObstacle(changes)]) {
    if (obstacle) setup.view.say('warning', `A real build would stop here. ${obstacle.message}`);
  }
  const { underway } = checkpoint.data;
  const free = readyTasks(plan)
    .filter(isNamed)
    .filter(({ id }) => scope?.has(id) ?? true);
  const task = pickFrom(setup.settings.parallel > 1 ? longestChainFirst(plan, free) : free, underway?.taskId);
  if (!task) {
    setup.view.say('result', 'No task is ready, so no engine would be called.');
    return stop('finished', 'Nothing was changed.');
  }
  const request = readied.request(task, underway?.taskId === task.id ? underway : null, site);
  const [first] = readied.crew;
  const context = {
    sandbox: readied.confinement.sandbox,
    commandTimeoutMs: () => readied.checking.verifier.commandTimeoutMs,
  };
  setup.view.say(
    'result',
    describeCall((request.economy && readied.economical.get(first)) || first, request, setup, context),
  );
  return stop('finished', 'Nothing was changed.');
}
