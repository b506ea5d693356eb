// `vralphy verify`: examines the last commit against the specs, whoever wrote it. It builds nothing.

import { examsWithoutSpec } from '../../config/exams.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { allSpecs, specsOfPlan } from '../../config/specs.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { joined, listed } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { warn } from '../../kernel/events.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { UsersBranch } from '../../landing/branch.ts';
import type { Plan } from '../../plan/parse.ts';
import { type EngineList, preflightEngines, resolveEngines, resolveReviewEngine } from '../../run/agents/engines.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { createMeter } from '../../run/limits.ts';
import { endDryRun, openRun, type Run } from '../../run/run.ts';
import { classifyChanges, unseenFiles } from '../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../workspace/checkout.ts';
import { recover } from '../../workspace/recover.ts';
import { QUICK_TRIAL, refuseProtectedBranch } from '../../workspace/refusing-hooks.ts';
import { openWorktree } from '../../workspace/worktree.ts';
import type { CriterionStatus, CriterionTrace, SpecTrace } from '../report/model.ts';
import { ReportSaver } from '../report/report-saver.ts';
import { findSpec, findSpecs } from '../report/trace.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { examBriefs } from './brief.ts';
import { type DueExam, dueExam, refuseUnreadableExams } from './due.ts';
import { namesWith, withCriteria } from './ending.ts';
import { describeExam, type ExamPlace, Exams, traceIn } from './exams.ts';
import { finishedChecks } from './finished-checks.ts';
import type { Failing } from './repairs.ts';

/** The statuses that the last message keeps apart. */
const NAMED: CriterionStatus[] = ['proven', 'failing', 'look', 'stale'];

export interface VerifyOptions {
  /** A spec's path or name. With none, every spec. */
  spec?: string;
  /** `false` calls no engine, and runs only the exams that exist. */
  ai?: boolean;
}

export async function verify(session: Session, options: VerifyOptions = {}): Promise<Stop> {
  refuseAgent(session);
  return openRun(loadSetup(session), (run) => verifyHere(run, options));
}

async function verifyHere(run: Run, options: VerifyOptions): Promise<Stop> {
  const { setup } = run;
  const checkout = await openCheckout(run);
  const specs = chooseSpecs(setup, options.spec);
  if (!(await checkout.git.resolve('HEAD')))
    throw new UserError('There is no commit to verify.', 'Commit your files, then run vralphy verify again.');
  refuseUnreadableExams(setup.root, specs);
  if (!setup.flags.dryRun) await recover(checkout);
  const plan = verifiedPlan(setup, { mayBeAbsent: true });
  const traces = await traceIn(checkout, plan, specs);
  const due = options.ai === false ? [] : traces.flatMap((trace) => dueExam(setup.root, trace) ?? []);
  const examiner = due.length > 0 ? await resolveExaminer(run) : null;
  const verifier = checkout.createVerifier({ found: await foundChecks(checkout.git, checkout.paths.prefix) });

  if (setup.flags.dryRun) {
    if (!examiner || !due[0]) return endDryRun(setup, 'No exam has to be written, so no engine would be called.');
    return endDryRun(setup, await describeExam(examiner, due[0], checkout, verifier));
  }
  if (examiner) throwIfAny(await commitObstacle(checkout.git, checkout.paths.prefix));

  const meter = createMeter(setup, null);
  const exams = new Exams({ run, branch: new UsersBranch(checkout), meter, examiner });
  const report = new ReportSaver(run.folder, setup);
  async function work(): Promise<Stop> {
    for (const folder of options.spec ? [] : examsWithoutSpec(setup.root))
      warn(
        run,
        `${folder}/ is the exam of no spec, so it is not run. Delete it, or rename it as its spec was renamed.`,
      );
    const worktree = await openWorktree(checkout, 1, checkout.base);
    if (examiner) await refuseProtectedBranch(worktree, QUICK_TRIAL).finally(() => worktree.reset(checkout.base));
    const place = { worktree, verifier: verifier.inWorktree(worktree, () => true) };
    const paths = traces.map(({ path }) => path);
    const ending = await examineAll({
      exams,
      checkout,
      plan,
      place,
      beforeExam: () => run.control.beforeWork(setup.signal, meter),
      specs: paths,
      due,
      isNarrowed: Boolean(options.spec),
    });
    checkout.checkpoint.setWorkers([]);
    worktree.userFiles.close();
    return ending;
  }
  return run
    .execute({
      workflow: 'verify',
      branch: checkout.branch,
      sandbox: (await checkout.confinement()).state,
      engines: examiner?.engines ?? [],
      meter,
      verifier,
      plan,
      header: { unseen: unseenFiles(checkout, await classifyChanges(checkout)), specs: traces.length },
      work,
    })
    .finally(() => report.close());
}

interface Verification {
  exams: Exams;
  checkout: Checkout;
  plan: Plan;
  place: ExamPlace;
  /** Waits out a pause, and gives the run's ending after a stop. */
  beforeExam: () => Promise<Stop | null>;
  specs: readonly string[];
  due: readonly DueExam[];
  isNarrowed: boolean;
}

async function examineAll(verification: Verification): Promise<Stop> {
  const { exams, checkout, plan, place, beforeExam, specs, due, isNarrowed } = verification;
  const { signal } = checkout.setup;
  const { worktree, verifier } = place;
  let cutShort: Stop | null = null;
  for (const exam of due) {
    const result = (await beforeExam()) ?? (await exams.write(exam, place, signal));
    if (result?.kind === 'stop') cutShort = result;
    if (cutShort) break;
  }
  for (const trace of await traceIn(checkout, plan, specs))
    if (!signal.aborted) await exams.runScenarios(trace, worktree, { afresh: true }, signal);

  const chosen = new Set(specs);
  const checks = finishedChecks(plan, checkout.ids.isLanded, verifier).filter(
    ({ tasks }) =>
      !isNarrowed || tasks.some((task) => task.specs.some(({ path }) => findSpecs(path, chosen).length > 0)),
  );
  const placeAt = (commit: string) => worktree.reset(commit).then(() => ({ workspace: worktree, verifier }));
  const broken = signal.aborted ? [] : await exams.runChecks(checks, placeAt, { afresh: true }, signal);
  if (signal.aborted) return INTERRUPTED;
  return cutShort ?? endingOf(checkout.setup.root, await traceIn(checkout, plan, specs), broken);
}

/** What fails comes first. The counts are left to the run's tally. */
function endingOf(root: string, traces: readonly SpecTrace[], broken: readonly Failing[]): Stop {
  // That no task covers a criterion is no news for code that was not built from a plan.
  const asExamined = (one: CriterionTrace) => (NAMED.includes(one.status) ? one : { ...one, status: 'built' as const });
  const specs = traces.map((trace) => ({ ...trace, criteria: trace.criteria.map(asExamined) }));
  const ending = withCriteria(stop('finished', ''), specs, broken);
  const unproven = namesWith(specs, 'built');
  const due = traces.filter((trace) => dueExam(root, trace)).map(({ path }) => path);
  const message = joined(' ', [
    ending.message,
    unproven && `No scenario proves: ${unproven}.`,
    due.length > 0 && `The exam of ${listed(due)} is missing or out of date, and vralphy verify writes it.`,
  ]);
  const hasCriteria = traces.some(({ criteria }) => criteria.length > 0);
  return {
    ...ending,
    message: message || (hasCriteria ? 'Every criterion is proven.' : 'There is nothing to verify.'),
  };
}

async function resolveExaminer(run: Run) {
  const { setup } = run;
  const reviewer = await resolveReviewEngine({ ...setup, settings: { ...setup.settings, exam: true } });
  const engines: EngineList = reviewer ? [reviewer] : await resolveEngines(setup);
  await preflightEngines(engines, setup);
  return { engines, briefFor: examBriefs(setup, run) };
}

function chooseSpecs(setup: Setup, name: string | undefined): string[] {
  const ofPlan = specsOfPlan(setup.root, verifiedPlan(setup, { mayBeAbsent: true }));
  const all = name === undefined ? ofPlan : [...new Set([...ofPlan, ...allSpecs(setup.root)])];
  if (all.length === 0)
    throw new UserError(`There is no spec in ${LAYOUT.specs}/ to verify.`, 'Write one with: vralphy spec');
  if (name === undefined) return all;
  const paths = new Set(all);
  const found = findSpec(name, paths) ?? findSpec(`${LAYOUT.specs}/${name}.md`, paths);
  if (found) return [found];
  // The tools give every spec the same file name, so a feature goes by the name of its folder.
  const inFolder = all.filter((path) => `/${path}`.includes(`/${name.replace(/^\.\/|\/$/g, '')}/`));
  if (inFolder.length > 0) return inFolder;
  throw new UserError(`There is no spec "${name}".`, `The specs are: ${listed(all, 20)}.`);
}
