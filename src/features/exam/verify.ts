// `vralphy verify`: examines the last commit against the specs, whoever wrote it. It builds nothing.

import { basename } from 'node:path';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { listSpecs } from '../../config/specs.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { counted, joined, listed } from '../../formats/wording.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { commitObstacle } from '../../git/readiness.ts';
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
import { openWorktree } from '../../workspace/worktree.ts';
import type { SpecTrace } from '../report/model.ts';
import { ReportSaver } from '../report/report-saver.ts';
import { findSpec } from '../report/trace.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { examBriefs } from './brief.ts';
import { type DueExam, dueExam, refuseUnreadableExams } from './due.ts';
import { namesWith, withCriteria } from './ending.ts';
import { describeExam, type ExamPlace, Exams, traceIn } from './exams.ts';
import { finishedChecks } from './finished-checks.ts';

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
  const traces = (await traceIn(checkout, plan, specs)).filter((trace) => options.spec || !isIndexPage(trace));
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
    const worktree = await openWorktree(checkout, 1, checkout.base);
    const place = { worktree, verifier: verifier.inWorktree(worktree, () => true, worktree.checkpoint) };
    const paths = traces.map(({ path }) => path);
    const ending = await examineAll({
      exams,
      checkout,
      plan,
      place,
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
  specs: readonly string[];
  due: readonly DueExam[];
  isNarrowed: boolean;
}

async function examineAll({ exams, checkout, plan, place, specs, due, isNarrowed }: Verification): Promise<Stop> {
  const { signal } = checkout.setup;
  const { worktree, verifier } = place;
  let cutShort: Stop | null = null;
  for (const exam of due) {
    const result = await exams.write(exam, place, signal);
    if (result?.kind === 'stop') cutShort = result;
    if (cutShort) break;
  }
  for (const trace of await traceIn(checkout, plan, specs))
    if (!signal.aborted) await exams.runScenarios(trace, worktree, { afresh: true }, signal);

  const chosen = new Set(specs);
  const checks = finishedChecks(plan, checkout.ids.isLanded, verifier.checks.commands).filter(
    ({ tasks }) => !isNarrowed || tasks.some((task) => task.specs.some(({ path }) => findSpec(path, chosen))),
  );
  const placeAt = (commit: string) => worktree.reset(commit).then(() => ({ workspace: worktree, verifier }));
  const broken = signal.aborted ? [] : await exams.runChecks(checks, placeAt, { afresh: true }, signal);
  if (signal.aborted) return INTERRUPTED;
  const traces = await traceIn(checkout, plan, specs);
  // That no task covers a criterion is no news for code that was not built from a plan.
  const examined = traces.map((trace) => ({ ...trace, criteria: trace.criteria.filter(isDecided) }));
  return cutShort ?? withCriteria(summaryOf(traces), examined, broken);
}

function isDecided({ status }: SpecTrace['criteria'][number]): boolean {
  return status === 'proven' || status === 'failing' || status === 'look';
}

function summaryOf(traces: readonly SpecTrace[]): Stop {
  const criteria = traces.flatMap((trace) => trace.criteria);
  const proven = criteria.filter(({ status }) => status === 'proven').length;
  const undecided = traces.map((trace) => ({
    ...trace,
    criteria: trace.criteria.filter((one) => !isDecided(one)).map((one) => ({ ...one, status: 'built' as const })),
  }));
  const rest = namesWith(undecided, 'built');
  const total = counted(criteria.length, 'criterion', 'criteria');
  return stop('finished', joined(' ', [`${proven} of ${total} proven.`, rest && `No scenario proves: ${rest}.`]));
}

async function resolveExaminer(run: Run) {
  const { setup } = run;
  const reviewer = await resolveReviewEngine({ ...setup, settings: { ...setup.settings, exam: true } });
  const engines: EngineList = reviewer ? [reviewer] : await resolveEngines(setup);
  preflightEngines(engines, setup);
  return { engines, briefFor: examBriefs(setup, run) };
}

/** A page that only introduces the specs promises nothing, and is not worth a call. */
function isIndexPage({ path, criteria }: SpecTrace): boolean {
  const promisesNothing = criteria.every(({ id, evidence }) => id === null && evidence.length === 0);
  return promisesNothing && /^(?:readme|index)\./i.test(basename(path));
}

function chooseSpecs({ root }: Setup, name: string | undefined): string[] {
  const all = listSpecs(root);
  if (all.length === 0)
    throw new UserError(`There is no spec in ${LAYOUT.specs}/ to verify.`, 'Write one with: vralphy spec');
  if (name === undefined) return all;
  const paths = new Set(all);
  const found = findSpec(name, paths) ?? findSpec(`${LAYOUT.specs}/${name}.md`, paths);
  if (found) return [found];
  throw new UserError(`There is no spec "${name}".`, `The specs are: ${listed(all, 20)}.`);
}
