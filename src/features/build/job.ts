import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { Git } from '../../git/git.ts';
import { type Push, pusherFor } from '../../git/pusher.ts';
import type { Limits, RunHeader } from '../../kernel/events.ts';
import type { Plan } from '../../plan/parse.ts';
import { countTasks } from '../../plan/task-counts.ts';
import {
  type EngineList,
  preflightEngines,
  type ResolvedEngine,
  resolveEngine,
  resolveEngines,
  resolveReviewEngine,
} from '../../run/agents/engines.ts';
import { limitsOf } from '../../run/start.ts';
import { type Checking, checkingAt } from '../../workspace/checks.ts';
import { confine } from '../../workspace/confinement.ts';
import type { Site } from '../../workspace/site.ts';
import type { BuildOptions } from './build.ts';
import { buildRequests, type RequestMaker } from './request.ts';
import { hasPartialWork } from './saved-work.ts';
import { scopeOf } from './scope.ts';

/** What is settled before a build may change anything. */
export interface Job {
  /** The ids that the run is narrowed to; `null` for the whole plan. */
  scope: ReadonlySet<string> | null;
  limits: Limits;
  /** The most that it may open; `0` where it builds in the user's checkout. */
  workers: number;
  engines: EngineList;
  /** Each resolved as it is with the executor model in charge. Empty without `--economy`. */
  economical: Map<ResolvedEngine, ResolvedEngine>;
  reviewer: ResolvedEngine | null;
  sandbox: RunHeader['sandbox'];
  checking: Checking;
  request: RequestMaker;
  push: Push | null;
}

export async function jobFor(site: Site, plan: Plan, options: BuildOptions): Promise<Job> {
  const { setup, repository, git } = site;
  const { parallel, economy, push } = setup.settings;
  const scope = scopeOf(plan, options, setup.view);
  const [engines, reviewer, sandbox] = await Promise.all([
    resolveEngines(setup),
    resolveReviewEngine(setup),
    confine(site),
  ]);
  const checking = checkingAt(site, { memory: site.checkpoint.data });
  const request = buildRequests(site, engines, checking);
  if (options.acceptFailures) openAcceptedList(site, checking);
  preflightEngines(reviewer ? [...engines, reviewer] : engines, setup);
  const pairs = economy ? engines.map(async (resolved) => [resolved, await economize(resolved, setup)] as const) : [];
  const isParallel = parallel > 1 && (scope?.size ?? countTasks(plan).open) > 0;
  return {
    scope,
    engines,
    reviewer,
    sandbox,
    checking,
    request,
    limits: limitsOf(setup, options.attempts),
    workers: isParallel ? Math.min(parallel, options.attempts ?? parallel) : 0,
    economical: new Map(await Promise.all(pairs)),
    push:
      push && !options.worktree
        ? await pusherFor(new Git(repository, setup.env, setup.redact), options.branch ?? (await git.currentBranch()))
        : null,
  };
}

function openAcceptedList(site: Site, { accepted }: Checking): void {
  if (accepted.exists) {
    const afresh = `To start afresh, delete ${LAYOUT.acceptedFailures}.`;
    return site.setup.view.say('note', `Failures have been accepted before, and that list only shrinks. ${afresh}`);
  }
  if (hasPartialWork(site)) {
    throw new UserError(
      "Today's failures cannot be told from those of the partial work in the tree.",
      `First finish ${site.checkpoint.data.underway?.taskId} without --accept-failures, or undo its changes.`,
    );
  }
  accepted.isOpen = true;
}

async function economize({ engine, models }: ResolvedEngine, setup: Setup): Promise<ResolvedEngine> {
  const model = models.executor ?? 'sonnet';
  const cheaper = await resolveEngine(engine, { planningModel: model, executorModel: model }, setup);
  if (cheaper.models.planning === null || cheaper.models.planning === models.planning) {
    const text = `--economy saves nothing on ${engine.name}, which has one model for both jobs. Set --executor-model.`;
    setup.view.say('warning', text);
  }
  return cheaper;
}
