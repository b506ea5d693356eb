import { assignIds } from '../../documents/plan/edit.ts';
import type { Plan } from '../../documents/plan/parse.ts';
import { readyTasks } from '../../documents/plan/validate.ts';
import { UserError } from '../../errors.ts';
import { Git } from '../../git/git.ts';
import { pusherFor } from '../../git/pusher.ts';
import { missingIdentity, signingWouldPrompt, unfinishedOperation } from '../../git/readiness.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { isNamed } from '../../workflows/build/backlog.ts';
import { pickFrom } from '../../workflows/build/workflow.ts';
import { describeCall } from '../agent.ts';
import { hireCrew, hireReviewer, vet } from '../crew.ts';
import { planObstacle, requirePlan } from '../plan-on-disk.ts';
import { type Changes, sortChanges, uncommittedObstacle, unconfirmedObstacle } from '../run/changes.ts';
import { confine } from '../run/confinement.ts';
import { recover } from '../run/recover.ts';
import { highestUsedId, holdingCheckout, openSite, type Site } from '../run/site.ts';
import { checkingAt } from '../run/verifier.ts';
import type { Session } from '../session.ts';
import { loadSetup, type Setup } from '../setup.ts';
import { commitOwnFiles, confirmOwnFiles, settleUncommitted } from './clear-the-way.ts';
import { conductBuild, type Readied } from './conduct.ts';
import { buildRequests } from './request.ts';
import { inWorktree } from './worktree.ts';

export interface BuildOptions {
  /** `null` for as many as it takes. */
  attempts: number | null;
  acceptFailures?: boolean;
  trustChanges?: boolean;
  worktree?: boolean;
}

/** Builds the plan. Whatever can refuse the run comes before whatever changes the checkout. */
export function build(session: Session, options: BuildOptions): Promise<Stop> {
  return buildIn(loadSetup(session), options);
}

async function buildIn(setup: Setup, options: BuildOptions): Promise<Stop> {
  const ending = await holdingCheckout(setup, async () => {
    const site = await openSite(setup);
    const plan = await buildablePlan(site);
    const changes = await sortChanges(site);
    const readied = await ready(site, changes, options);
    if (setup.flags.dryRun) return dryRun(site, plan, changes, readied);

    await confirmOwnFiles(site, changes, options.trustChanges ?? false);
    const place = options.worktree ? 'worktree' : await settleUncommitted(site, changes);
    if (place === 'worktree') return site;
    await commitOwnFiles(site, plan);
    return conductBuild(site, readied, options.attempts);
  });
  if ('kind' in ending) return ending;
  return inWorktree(ending, options, (beside) => buildIn(beside, { ...options, worktree: false }));
}

/** The plan with an id on every unfinished task, once git and the last run are seen to be in order. */
async function buildablePlan(site: Site): Promise<Plan> {
  const { git, setup } = site;
  const midway = unfinishedOperation(git);
  if (midway) throw midway;
  if (!setup.flags.dryRun) await recover(site);
  const plan = requirePlan(setup.root);
  const obstacle =
    planObstacle(plan, (id) => site.landed.has(id)) ??
    (setup.flags.dryRun ? null : ((await missingIdentity(git)) ?? (await signingWouldPrompt(git))));
  if (obstacle) throw obstacle;
  site.checkpoint.data.highestId = highestUsedId(site);
  return assignIds(plan, site.checkpoint.data.highestId);
}

async function ready(site: Site, { status }: Changes, options: BuildOptions): Promise<Readied> {
  const { setup, repository } = site;
  const [crew, reviewer, confinement] = await Promise.all([hireCrew(setup), hireReviewer(setup), confine(site)]);
  const checking = checkingAt(site, confinement.sandbox);
  const request = buildRequests(site, crew, checking);
  if (options.acceptFailures && checking.accepted.exists) {
    setup.view.say(
      'note',
      'Failures have been accepted before, and that list only shrinks. To start afresh, delete .vralphy/accepted-failures.json.',
    );
  } else if (options.acceptFailures) {
    if (Object.keys(site.checkpoint.data.underway?.work ?? {}).length > 0) {
      throw new UserError(
        "Today's failures cannot be told from those of the partial work in the tree.",
        `Run vralphy build without --accept-failures first, or: vralphy tasks retry ${site.checkpoint.data.underway?.taskId}`,
      );
    }
    checking.accepted.isOpen = true;
  }
  const push =
    setup.settings.push && !options.worktree ? await pusherFor(new Git(repository, setup.env), status.branch) : null;
  vet(reviewer ? [...crew, reviewer] : crew, setup);
  return { crew, reviewer, confinement, checking, request, push };
}

function dryRun({ setup, checkpoint }: Site, plan: Plan, changes: Changes, readied: Readied): Stop {
  for (const obstacle of [uncommittedObstacle(changes), unconfirmedObstacle(changes)]) {
    if (obstacle) setup.view.say('warning', `A real build would stop here. ${obstacle.message}`);
  }
  const { underway } = checkpoint.data;
  const task = pickFrom(readyTasks(plan).filter(isNamed), underway?.taskId);
  const context = {
    sandbox: readied.confinement.sandbox,
    commandTimeoutMs: () => readied.checking.verifier.commandTimeoutMs,
  };
  const request = task && readied.request(task, underway?.taskId === task.id ? underway : null);
  setup.view.say(
    'result',
    request
      ? describeCall(readied.crew[0], request, setup, context)
      : 'No task is ready, so no engine would be called.',
  );
  return stop('finished', 'Nothing was changed.');
}
