// Writes, lands and runs exams, for `build` and for `verify`. Whatever is run is recorded for the code that it ran on.

import { isDeepStrictEqual } from 'node:util';
import type { Verifier } from '../../checks/verifier.ts';
import { readExam } from '../../config/exams.ts';
import { groupBy } from '../../formats/group-by.ts';
import { codeDigest } from '../../git/code-digest.ts';
import { taskCommits } from '../../git/task-commits.ts';
import { EvidenceStore, type Results } from '../../journal/evidence.ts';
import { warn } from '../../kernel/events.ts';
import type { ScenarioOutcomes } from '../../kernel/exams.ts';
import type { Meter } from '../../kernel/meter.ts';
import type { Landed } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { UsersBranch } from '../../landing/branch.ts';
import type { Plan } from '../../plan/parse.ts';
import { describeCall } from '../../run/agents/agent.ts';
import type { EngineList } from '../../run/agents/engines.ts';
import type { Run } from '../../run/run.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { pathInWorktree, type Worktree } from '../../workspace/worktree.ts';
import { lastResults } from '../report/exam-results.ts';
import type { SpecTrace } from '../report/model.ts';
import { traceSpecs } from '../report/trace.ts';
import type { examBriefs } from './brief.ts';
import { withExamCheckout } from './checkout.ts';
import type { DueExam } from './due.ts';
import { Examiner, examRequest } from './examiner.ts';
import { readExamFiles } from './files.ts';
import { type FinishedCheck, runFinishedChecks } from './finished-checks.ts';
import { landExam } from './land-exam.ts';
import type { Failing } from './repairs.ts';
import { runScenarios, type Scenario, scenariosOf } from './run-scenarios.ts';

/** A worktree that holds no work, and the verifier of the checks there. */
export interface ExamPlace {
  worktree: Worktree;
  verifier: Verifier;
}

export interface ExaminerSetup {
  engines: EngineList;
  briefFor: ReturnType<typeof examBriefs>;
}

interface ExamParts {
  run: Run;
  branch: UsersBranch;
  meter: Meter;
  /** `null` where no examiner may be called. */
  examiner: ExaminerSetup | null;
}

/** The specs as the checkout has them, with the tasks and commits of its branch. */
export async function traceIn(
  { git, setup, paths }: Checkout,
  plan: Plan,
  only?: readonly string[],
): Promise<SpecTrace[]> {
  const commits = await taskCommits(git, paths);
  return traceSpecs({ git, root: setup.root, prefix: paths.prefix, planName: paths.planName, plan, commits }, only);
}

/** What `--dry-run` prints in place of an examiner's call. */
export function describeExam(
  { engines, briefFor }: ExaminerSetup,
  due: DueExam,
  checkout: Checkout,
  verifier: Verifier,
): Promise<string> {
  const request = examRequest(briefFor(due, verifier.checks.commands), checkout);
  return describeCall(engines[0], request, checkout, { relocate: (path) => pathInWorktree(checkout, 1, path) });
}

export class Exams {
  readonly #store: EvidenceStore;
  readonly #branch: UsersBranch;
  readonly #writer: (ExaminerSetup & { examiner: Examiner }) | null;
  /** What this run has run, as the digest of the code and a key. A failure of an earlier run is tried again. */
  readonly #tried = new Set<string>();
  /** What this run's journal last said of each spec. */
  readonly #outcomes = new Map<string, ScenarioOutcomes>();

  constructor({ run, branch, meter, examiner }: ExamParts) {
    this.#store = new EvidenceStore(run.setup);
    this.#branch = branch;
    this.#writer = examiner && { ...examiner, examiner: new Examiner(run, this.#store, examiner.engines, meter) };
  }

  /** Has the exam written, and lands it. With `null` there is no new commit, and a warning says why if that is a problem. */
  async write(due: DueExam, place: ExamPlace, signal: AbortSignal): Promise<Landed | Stop | null> {
    if (!this.#writer) return null;
    const { examiner, briefFor } = this.#writer;
    const { worktree, verifier } = place;
    const { spec } = due;
    const branch = this.#branch;
    const brief = briefFor(due, verifier.checks.commands);
    const usersRoot = branch.checkout.setup.root;
    const written = await examiner.write({ due, brief, worktree, commit: branch.tip, usersRoot }, signal);
    const result =
      written.kind === 'written' ? await landExam(spec, written.files, { ...place, branch, signal }) : written;
    if (result.kind === 'stop') return result;

    const problem = result.kind === 'failed' ? result.summary : result.kind === 'obstructed' ? result.text : null;
    const kept = written.kind === 'written' ? 'It is kept, so trying again costs no call' : 'To try again';
    if (problem === null) examiner.forget(spec);
    else
      warn(
        worktree.journal,
        `${spec} has no new exam, as ${problem.replace(/\.$/, '')}. ${kept}: vralphy verify ${spec}`,
      );
    const commit = result.kind === 'landed' ? result.commit : null;
    worktree.journal.record({ type: 'exam-finished', spec, commit, isKept: problem === null });
    return result.kind === 'landed' ? result : null;
  }

  /**
   * Runs a spec's scenarios on the tip, or `only` some, and returns those that fail. Unless `afresh` is set, none is run
   * twice on the same code.
   */
  async runScenarios(
    trace: SpecTrace,
    worktree: Worktree,
    { afresh = false, only }: { afresh?: boolean; only?: readonly string[] },
    signal: AbortSignal,
  ): Promise<Failing[]> {
    const { git, setup, paths } = this.#branch.checkout;
    const spec = trace.path;
    const exam = readExam(setup.root, spec);
    const scenarios = exam ? scenariosOf(exam, trace).filter(({ command }) => only?.includes(command) ?? true) : [];
    const startedAt = performance.now();
    let hasRun = false;
    const results = await this.#resultsOf(scenarios, afresh, async (untried, commit) => {
      hasRun = true;
      const earlier = await lastResults(this.#store, git, paths.prefix);
      const contents = { spec, files: readExamFiles(setup.root, spec), usersRoot: setup.root };
      return withExamCheckout(worktree, commit, contents, (clean) =>
        runScenarios(clean, spec, untried, (key) => earlier.get(key), signal),
      );
    });
    const outcome = outcomeOf(trace, scenarios, results);
    // A withdrawal changes the outcome with nothing being run, and so does a run of `only` some.
    const hasChanged = this.#outcomes.has(spec) && !isDeepStrictEqual(this.#outcomes.get(spec), outcome);
    if (!signal.aborted && !only && (hasRun || hasChanged)) {
      this.#outcomes.set(spec, outcome);
      worktree.journal.record({ type: 'scenarios-run', spec, ...outcome, durationMs: performance.now() - startedAt });
    }
    const failed = scenarios.filter(({ key }) => results[key]?.status === 'failed');
    return [...groupBy(failed, ({ command }) => command)].map(([command, same]) => {
      const { summary = '', output = '' } = results[same[0]?.key ?? ''] ?? {};
      return { command, summary, output, spec, names: same.flatMap(({ criterion }) => criterion.id ?? []) };
    });
  }

  /**
   * The same for the checks of finished tasks. `placeAt` gives a workspace that is at the commit. A build has run the
   * general checks, so it runs one here only to see that a failure has gone.
   */
  async runChecks(
    all: readonly FinishedCheck[],
    placeAt: (commit: string) => Promise<{ workspace: Checkout; verifier: Verifier }>,
    { afresh = false },
    signal: AbortSignal,
  ): Promise<Failing[]> {
    const { git, paths } = this.#branch.checkout;
    const mayLeaveOut = !afresh && all.some(({ isGeneral }) => isGeneral);
    const last = mayLeaveOut ? await lastResults(this.#store, git, paths.prefix) : null;
    const checks = all.filter(({ key, isGeneral }) => !last || !isGeneral || last.get(key)?.status === 'failed');
    const results = await this.#resultsOf(checks, afresh, async (untried, commit) =>
      runFinishedChecks(untried, await placeAt(commit), signal),
    );
    return checks.flatMap(({ key, command, tasks }) => {
      const { status, summary = '', output = '' } = results[key] ?? {};
      return status === 'failed' ? { command, summary, output, spec: null, names: tasks.map(({ id }) => id) } : [];
    });
  }

  async #resultsOf<Item extends { key: string }>(
    items: readonly Item[],
    afresh: boolean,
    run: (untried: Item[], commit: string) => Promise<Results['byKey']>,
  ): Promise<Results['byKey']> {
    if (items.length === 0) return {};
    const { tip: commit, checkout } = this.#branch;
    const code = await codeDigest(checkout.git, commit, checkout.paths.prefix);
    const known = afresh ? {} : (this.#store.read(code)?.byKey ?? {});
    const untried = items.filter(({ key }) => known[key]?.status !== 'passed' && !this.#tried.has(`${code} ${key}`));
    const found = untried.length > 0 ? await run(untried, commit) : {};
    for (const key of Object.keys(found)) this.#tried.add(`${code} ${key}`);
    if (Object.keys(found).length > 0) this.#store.add(code, commit, found);
    return { ...known, ...found };
  }
}

function outcomeOf({ criteria }: SpecTrace, scenarios: readonly Scenario[], results: Results['byKey']) {
  const outcome = { proven: [] as string[], unproven: [] as string[], failing: [] as string[], look: [] as string[] };
  for (const criterion of criteria) {
    const own = scenarios.flatMap((one) => (one.criterion === criterion ? (results[one.key] ?? []) : []));
    const name = criterion.id ?? 'the spec';
    const isToLookAt = criterion.look && !criterion.scenarios.some(({ status }) => status === 'skipped');
    if (own.some(({ status }) => status === 'failed')) outcome.failing.push(name);
    else if (isToLookAt || own.some(({ status }) => status === 'skipped')) outcome.look.push(name);
    else if (own.length > 0)
      outcome[own.some(({ withoutWork }) => withoutWork?.fails) ? 'proven' : 'unproven'].push(name);
  }
  return outcome;
}
