import { requirePlan } from '../../config/read-plan.ts';
import type { BuildOptions, Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { requireOwnFilesCheckedOut } from '../../config/sparse-checkout.ts';
import { specsOfPlan } from '../../config/specs.ts';
import { throwIfAny } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { loopAt } from '../../journal/find-runs.ts';
import { note } from '../../kernel/events.ts';
import type { Stop } from '../../kernel/stop.ts';
import { inPlace, UsersBranch } from '../../landing/branch.ts';
import { refuseSecretsInOwnFiles } from '../../landing/secret-scan.ts';
import { describeReading } from '../../plan/task-counts.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { endDryRun, openRun, Run } from '../../run/run.ts';
import {
  type Changes,
  classifyChanges,
  uncommittedObstacle,
  unconfirmedObstacle,
  unseenFiles,
} from '../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../workspace/checkout.ts';
import { taskOf } from '../../workspace/match-saved-work.ts';
import { buildablePlan, commitOwnFiles, confirmOwnFiles } from '../../workspace/own-files.ts';
import { updatingDependencies } from '../../workspace/set-up/update-checkout.ts';
import { savePartialWork } from '../../workspace/take-over.ts';
import { refuseUnreadableExams } from '../exam/due.ts';
import { ReportSaver } from '../report/report-saver.ts';
import { changedSpecs } from '../report/spec-changes.ts';
import type { TaskEdit } from '../tasks/changes.ts';
import { Backlog } from './backlog.ts';
import { recordDoubts, recordQuestions } from './endings.ts';
import { BuildEvidence } from './evidence.ts';
import { endingOfFix } from './fix-plan.ts';
import { HookHealth } from './hook-health.ts';
import { startLoop, warningOnce } from './in-worktree.ts';
import { type BuildJob, buildsInPlace, describeFirstCall, resolveBuildJob } from './job.ts';
import { LiveEdits } from './live-edits.ts';
import { OwnBranch } from './own-branch.ts';
import { handleUncommitted, recoverAndSwitch, switchTo } from './prepare-checkout.ts';
import { Publisher } from './publisher.ts';
import { buildForPullRequest } from './pull-request.ts';
import { Records } from './records.ts';
import { Scheduler } from './scheduler.ts';
import { Workers } from './workers.ts';

/** `vralphy build`: builds the plan's tasks, and lands each one that passes the checks. */
export async function build(session: Session, options: BuildOptions): Promise<Stop> {
  refuseAgent(session);
  return buildWith(loadSetup({ ...session, view: warningOnce(session.view) }), options);
}

export function buildWith(setup: Setup, options: BuildOptions): Promise<Stop> {
  return options.pr ? buildForPullRequest(setup, options, buildIn) : buildIn(setup, options);
}

async function buildIn(setup: Setup, options: BuildOptions): Promise<Stop> {
  const start = (run: Run) => buildHere(run, options);
  // A loop only reads this checkout, so it can start beside a run that holds the lock.
  if (options.worktree) await requireOwnFilesCheckedOut(setup);
  const result = await (options.worktree ? start(new Run(setup)) : openRun(setup, start));
  if (result.kind === 'stop') return result;
  return startLoop(result.checkout, options, (there) =>
    buildIn(there, { ...options, worktree: false, branch: undefined }),
  );
}

/**
 * Builds in this checkout, unless the flag or the user chooses a worktree.
 * Whatever can refuse the run comes before whatever changes the checkout.
 */
async function buildHere(
  run: Run,
  options: BuildOptions,
): Promise<Stop | { kind: 'use-worktree'; checkout: Checkout }> {
  const { setup } = run;
  const checkout = await openCheckout(run);
  const isInPlace = buildsInPlace(checkout);
  const { newBranch, needsLoop } = await recoverAndSwitch(checkout, options);
  const plan = buildablePlan(checkout);
  if (setup.planSource.kind === 'foreign' || plan.layout.boxes.some(({ isImplied }) => isImplied))
    for (const sentence of describeReading(plan)) setup.view.say('note', sentence);
  const job = await resolveBuildJob(run, checkout, plan, options);
  const changes = await classifyChanges(checkout);
  // This refuses a spec that is too large, before it is committed.
  const specs = specsOfPlan(setup.root, plan);
  if (job.examiner) refuseUnreadableExams(setup.root, specs);

  if (setup.flags.dryRun) {
    for (const problem of [isInPlace && uncommittedObstacle(changes), unconfirmedObstacle(changes)])
      if (problem) setup.view.say('warning', `A real build would stop here. ${problem.message}`);
    return endDryRun(setup, await describeFirstCall(checkout, job, plan));
  }

  throwIfAny(await commitObstacle(checkout.git, checkout.paths.prefix));
  await confirmOwnFiles(checkout, changes, options.trustChanges);
  await refuseSecretsInOwnFiles(checkout, changes);
  if (needsLoop || (isInPlace && (await handleUncommitted(checkout, changes)) === 'worktree'))
    return { kind: 'use-worktree', checkout };
  if (newBranch) {
    await switchTo(checkout, newBranch, { isNew: true });
    checkout.setBase(checkout.base, newBranch);
  }
  return execute(run, checkout, await commitOwnFiles(checkout, plan), job, options);
}

async function execute(
  run: Run,
  checkout: Checkout,
  changes: Changes,
  job: BuildJob,
  options: BuildOptions,
): Promise<Stop> {
  const { setup, checkpoint, userFiles } = checkout;
  const { engines, verifier } = job;
  // It is read again, since a hook may have reformatted it as it was committed.
  const plan = requirePlan(setup);
  const isInPlace = buildsInPlace(checkout);
  const isFix = setup.planSource.kind === 'fix';
  const ownBranch = new OwnBranch(run, checkout, options);
  const usersBranch = isInPlace ? null : new UsersBranch(checkout, (tip, why) => ownBranch.create(tip, why));
  const shared = { journal: run, checkpoint, redact: setup.redact };
  const backlog = new Backlog(plan, {
    ...shared,
    planFile: usersBranch?.planFile ?? checkout.planFile(),
    isLanded: checkout.ids.isLanded,
    scope: job.scope,
    usersBranch,
  });
  const records = new Records(run, checkout, backlog, verifier.accepted, usersBranch);
  const publisher = job.push && new Publisher(checkout, job.push, () => usersBranch?.hasMovedAway ?? false);
  const branch = usersBranch ?? inPlace();
  const { meter, examiner } = job;
  const evidence = new BuildEvidence({ run, checkout, backlog, records, meter, examiner, usersBranch });
  const hooks = new HookHealth(run.commitRules);
  const scheduler = new Scheduler({
    ...shared,
    runId: run.id,
    isFix,
    startedFrom: checkout.base,
    backlog,
    branch,
    records,
    publisher,
    evidence,
    hooks,
    requestFor: job.request,
  });
  const edits = new LiveEdits(shared, backlog, scheduler);
  const report = new ReportSaver(run.folder, setup);

  async function work(): Promise<Stop> {
    const specs = setup.planSource.kind === 'own' ? await changedSpecs(setup, checkout.git, plan) : [];
    if (specs.length > 0) run.record({ type: 'specs-changed', specs });
    if (isInPlace) takeOverCheckout(checkout, changes);
    else await savePartialWork(checkout, changes);
    const workers = new Workers({ run, checkout, job, backlog, scheduler, hooks, usersBranch });
    const buildAll = () => edits.acceptDuring(async () => scheduler.conclude(await workers.run(), setup.signal));
    const built = await (isInPlace ? buildAll() : updatingDependencies(checkout, buildAll));
    const ending = await (isFix ? endingOfFix(built, checkout, backlog.plan) : evidence.conclude(built));
    await records.commitLessons();
    workers.close();
    const published = (await publisher?.finish(run.control.explain(ending), scheduler.health)) ?? ending;
    if (isInPlace) userFiles.audit();
    userFiles.close();
    return published;
  }

  return run
    .execute({
      workflow: 'build',
      branch: checkout.branch,
      sandbox: job.sandbox,
      engines,
      meter: job.meter,
      verifier,
      plan,
      header: {
        loop: loopAt(setup)?.id,
        push: job.push !== null,
        exam: isFix ? undefined : examiner !== null,
        workers: (setup.settings.parallel > 1 && job.worktrees) || undefined,
        unseen: isInPlace ? undefined : unseenFiles(checkout, changes),
        firstTry: job.economical.get(engines[0])?.label,
      },
      work,
      sumUp: () => {
        recordQuestions(run, backlog.plan);
        recordDoubts(run, backlog.plan);
      },
      onEntry: (entry) => report.observe(entry),
      onEdit: (edit) => edits.apply(edit as TaskEdit),
      onAnswer: (...exchange) => edits.keepAnswer(...exchange),
    })
    .finally(() => report.close())
    .finally(() => ownBranch.close());
}

/** Of the task that an earlier run left, only the files that nobody has changed since are its work. */
function takeOverCheckout(checkout: Checkout, changes: Changes): void {
  const { checkpoint, journal } = checkout;
  const { partial } = changes;
  checkout.guardUserFiles(changes);
  if (!checkout.isVralphys) checkout.warnOfUntracked(changes);
  const { underway } = checkpoint.data;
  if (!underway) return;
  checkpoint.setUnderway({ ...underway, work: partial });
  const files = Object.keys(partial);
  const isSameTask = taskOf(underway, requirePlan(checkout.setup), checkout)?.id === underway.taskId;
  if (files.length > 0 && isSameTask)
    note(journal, `Going on with ${underway.taskId} from its partial work: ${listed(files)}.`);
}
