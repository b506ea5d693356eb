import { basename } from 'node:path';
import type { AcceptedFailures } from '../../checks/accepted-failures.ts';
import { unrunTests } from '../../checks/detect/unrun-tests.ts';
import type { Verifier } from '../../checks/verifier.ts';
import { repositoryOf } from '../../config/project.ts';
import type { BuildOptions, View } from '../../config/session.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { Git } from '../../git/git.ts';
import { type Push, pusherFor } from '../../git/remotes.ts';
import type { RunHeader } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import { findTask } from '../../plan/find-task.ts';
import { readyWork, testsOf } from '../../plan/groups.ts';
import { isNamed, longestChainFirst, withPrerequisites } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { readyTasks } from '../../plan/validate.ts';
import { describeCall } from '../../run/agents/agent.ts';
import {
  type EngineList,
  preflightEngines,
  type ResolvedEngine,
  resolveEngine,
  resolveEngines,
  resolveReviewEngine,
} from '../../run/agents/engines.ts';
import { createMeter } from '../../run/limits.ts';
import type { Run } from '../../run/run.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { taskOf } from '../../workspace/match-saved-work.ts';
import { asIfResumed } from '../../workspace/saved-work.ts';
import { pathInWorktree } from '../../workspace/worktree.ts';
import { examBriefs } from '../exam/brief.ts';
import { describeExam, type ExaminerSetup, traceIn } from '../exam/exams.ts';
import { buildRequests, type RequestMaker } from './brief.ts';
import { dueInBuild, mayHaveEvidence } from './evidence.ts';
import { FIX_TASK } from './fix-plan.ts';
import { pickFrom } from './scheduler.ts';

/** What is worked out, and may refuse the build, before anything is changed. */
export interface BuildJob {
  /** The ids that the run is narrowed to; `null` for the whole plan. */
  scope: ReadonlySet<string> | null;
  meter: Meter;
  /** The most worktrees that it may open, one for each worker; `0` where it builds in the user's checkout. */
  worktrees: number;
  engines: EngineList;
  /** For each engine, the same with its executor model in charge. Empty without `--economy`. */
  economical: Map<ResolvedEngine, ResolvedEngine>;
  reviewer: ResolvedEngine | null;
  /** `null` where the exam is turned off. */
  examiner: ExaminerSetup | null;
  sandbox: RunHeader['sandbox'];
  verifier: Verifier;
  request: RequestMaker;
  push: Push | null;
}

export async function resolveBuildJob(
  run: Run,
  checkout: Checkout,
  plan: Plan,
  options: BuildOptions,
): Promise<BuildJob> {
  const { setup, checkpoint } = checkout;
  const { parallel, economy, push } = setup.settings;
  const isFix = setup.planSource.kind === 'fix';
  const scope = isFix ? new Set([FIX_TASK]) : scopeOf(plan, options, setup.view);
  const [engines, reviewer, { state: sandbox }] = await Promise.all([
    resolveEngines(setup),
    resolveReviewEngine(setup),
    checkout.confinement(),
  ]);
  const { reported } = checkpoint.data;
  const verifier = checkout.createVerifier({
    found: await foundChecks(checkout.git, checkout.paths.prefix),
    acceptsCurrentFailures: options.acceptFailures,
    memory: structuredClone({ reported }),
    remember: (memory) => checkpoint.rememberChecks(memory),
  });
  const unrun = setup.settings.checks.length === 0 ? unrunTests(setup.root) : null;
  // The tasks of vralphy's own plan have checks of their own.
  if (unrun && setup.planSource.kind !== 'own') throw unrun;
  if (unrun) setup.view.say('warning', `${unrun.message} ${unrun.fix}`);
  const request = buildRequests(run, engines, verifier);
  if (options.acceptFailures) preflightAcceptFailures(checkout, verifier.accepted);
  await preflightEngines(reviewer ? [...engines, reviewer] : engines, setup);
  const pairs = economy ? engines.map(async (engine) => [engine, await economize(engine, setup)] as const) : [];
  const hasWork = (scope?.size ?? countTasks(plan).open) > 0 || mayHaveEvidence(checkout, plan);
  // Pushing uses a git without the run's id, so that the run's clean-up does not end a credential helper.
  const pushingGit = new Git(repositoryOf(setup), setup.env, setup.redact);
  return {
    scope,
    engines,
    reviewer,
    examiner:
      setup.settings.exam && !isFix
        ? { engines: reviewer ? [reviewer] : engines, briefFor: examBriefs(setup, run) }
        : null,
    sandbox,
    verifier,
    request,
    meter: createMeter(setup, options.attempts),
    worktrees: hasWork && !buildsInPlace(checkout) ? Math.min(parallel, options.attempts ?? parallel) : 0,
    economical: new Map(await Promise.all(pairs)),
    push: push && !options.worktree ? await pusherFor(pushingGit, options.branch ?? checkout.branch) : null,
  };
}

/** A loop has a worktree already, so with one worker it needs no other. */
export function buildsInPlace({ setup, isVralphys }: Checkout): boolean {
  const { settings, config } = setup;
  if (settings.parallel === 1) return settings.inPlace || isVralphys;
  if (!settings.inPlace) return false;
  throw new UserError(
    `${config.origins.inPlace} builds in your checkout, which has room for one worker, but ${config.origins.parallel} asks for ${settings.parallel}.`,
    'Leave out one of the two.',
  );
}

/** What `--dry-run` prints: the first engine call that the build would make. */
export async function describeFirstCall(checkout: Checkout, job: BuildJob, plan: Plan): Promise<string> {
  const { underway, shelved } = checkout.checkpoint.data;
  const saved = shelved.flatMap((one) => {
    const taskId = taskOf(one, plan, checkout)?.id;
    return taskId ? { ...one, taskId } : [];
  });
  const underwayId = underway ? taskOf(underway, plan, checkout)?.id : undefined;
  const free = readyTasks(plan)
    .filter(isNamed)
    .filter(({ id }) => job.scope?.has(id) ?? true);
  const ready = readyWork(plan, free, (id) => job.scope?.has(id) ?? true);
  const task = pickFrom(job.worktrees > 1 ? longestChainFirst(plan, ready) : ready, underwayId, saved);
  if (!task) return (await describeDueExam(checkout, job, plan)) ?? 'No task is ready, so no engine would be called.';

  const itsSaved = saved.find(({ taskId }) => taskId === task.id);
  const earlier = underwayId === task.id ? underway : itsSaved && (await asIfResumed(checkout, itsSaved));
  const request = job.request(task, plan, earlier ?? null, checkout);
  const [first] = job.engines;
  const isInPlace = buildsInPlace(checkout);
  return describeCall((request.economy && job.economical.get(first)) || first, request, checkout, {
    verifier: job.verifier,
    relocate: isInPlace ? undefined : (path) => pathInWorktree(checkout, 1, path),
  });
}

async function describeDueExam(
  checkout: Checkout,
  { examiner, verifier }: BuildJob,
  plan: Plan,
): Promise<string | null> {
  const [due] = examiner ? (await traceIn(checkout, plan)).flatMap((trace) => dueInBuild(checkout, trace) ?? []) : [];
  return examiner && due ? describeExam(examiner, due, checkout, verifier) : null;
}

function preflightAcceptFailures({ setup, checkpoint }: Checkout, accepted: AcceptedFailures): void {
  if (accepted.exists) {
    const afresh = `To start afresh, delete ${LAYOUT.acceptedFailures}.`;
    setup.view.say('note', `Failures have been accepted before, and that list only shrinks. ${afresh}`);
  } else if (checkpoint.hasPartialWork) {
    throw new UserError(
      "Today's failures cannot be told from those of the partial work in the tree.",
      `First finish ${checkpoint.data.underway?.taskId} without --accept-failures, or undo its changes.`,
    );
  }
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

/** The ids that `--task` and `--spec` choose, with the unfinished tasks that those wait for; `null` for all. */
function scopeOf(plan: Plan, { tasks = [], specs = [] }: BuildOptions, view: View): Set<string> | null {
  if (tasks.length + specs.length === 0) return null;
  const chosen = [
    ...tasks
      .flatMap((ids) => ids.split(','))
      .map((id) => findTask(plan, id.trim()))
      .filter(isNamed)
      .map(({ id }) => id),
    ...specs.flatMap((name) => citing(plan, name)),
  ];
  const needed = withPrerequisites(plan, chosen);
  const scope = new Set([...needed, ...[...needed].flatMap((id) => testsOf(plan, id))]);
  const prerequisites = [...scope].slice(new Set(chosen).size);
  if (prerequisites.length > 0) view.say('note', `Also building what those wait for: ${listed(prerequisites)}.`);
  return scope;
}

function citing(plan: Plan, name: string): string[] {
  const keyOf = (path: string) => path.replace(/^(\.\/)?specs\/|\.\w+$/g, '').toLowerCase();
  const isIt = ({ path }: { path: string }) => [keyOf(path), basename(keyOf(path))].includes(keyOf(name));
  const tasks = plan.tasks.filter(({ specs }) => specs.some(isIt));
  if (tasks.length > 0) return tasks.filter(isNamed).map(({ id }) => id);
  const cited = [...new Set(plan.tasks.flatMap(({ specs }) => specs.map(({ path }) => keyOf(path))))];
  throw new UserError(
    `No task cites the spec "${name}".`,
    cited.length > 0
      ? `The plan cites: ${listed(cited, 20)}.`
      : 'Run vralphy plan, which gives tasks their spec: lines.',
  );
}
