import picomatch from 'picomatch';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { counted, listed, paragraphs } from '../formats/wording.ts';
import type { Change, ChangedFile, Check, Finding } from '../kernel/check.ts';
import { note } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Environment } from '../system/command.ts';
import type { AcceptedFailures } from './accepted-failures.ts';
import { type CheckList, isBuild } from './check-list.ts';
import { type CheckFolder, CheckRunner, measuredIn, type Occasion, type RunnerOptions } from './check-runner.ts';
import { type PassConditions, RememberedPasses } from './remembered-passes.ts';
import type { Verdict } from './reruns/reruns.ts';
import type { TestNames } from './results/report.ts';
import type { CheckRun } from './run-check.ts';
import type { Obstacle } from './sandbox-refusal.ts';

const ENGINE_COMMAND_TIMEOUT_MS = 10 * 60_000;
const TIMEOUT_FACTOR = 3;
const NO_TESTS: TestNames = { failed: [], passed: [] };
/** A check that takes longer is not run again in the hope that it is flaky. A false repair task costs more than an attempt. */
const WORTH_RERUN_MS = { forTask: 2 * 60_000, atBaseline: 10 * 60_000 };

export interface VerifiedFolder extends CheckFolder {
  setup: CheckFolder['setup'] & { settings: { sandboxAllow: readonly string[] } };
  /** `null` where no pass is to outlast the command. */
  passConditions(): PassConditions | null;
}

/** What a build keeps in the checkpoint. */
export interface CheckMemory {
  /** The tests that ran on the last good commit, for each command with accepted failures. */
  reported: Record<string, string[]>;
}

export interface VerifierOptions extends RunnerOptions {
  memory?: CheckMemory;
  /** Called whenever the memory describes the last good commit. */
  remember?(memory: CheckMemory): void;
  /** Whether the folder holds an agent's code although this verifier has verified no change. */
  hasAgentsCode?(): boolean;
  /** A failure is run again only as often as a check's `retries` says. */
  trustsFailures?: boolean;
}

export interface CheckFailure extends Failure {
  command: string;
  obstacle: Obstacle | null;
}

/** The tree that checks are run on, and the task that they are run for. */
interface Subject extends Occasion {
  tree: string;
  /** What the task has changed. It is absent at a baseline. */
  files?: readonly ChangedFile[];
}

/** Provides what a task's own checks need while they run. */
export type Surroundings = <Result>(run: (variables: Environment) => Promise<Result>) => Promise<Result>;

/** Runs the checks on a tree, and says whether it is green. */
export class Verifier {
  readonly checks: CheckList;
  readonly accepted: AcceptedFailures;
  /** The tests, or else the checks, that it has found to be flaky. */
  readonly flaky: string[] = [];
  readonly #folder: VerifiedFolder;
  readonly #options: VerifierOptions;
  readonly #runner: CheckRunner;
  readonly #passes: RememberedPasses;
  readonly #memory: CheckMemory;
  /** The tests that have failed, by tree and command. */
  readonly #failedOn = new Map<string, string[]>();
  /** Those of the general checks, by command. */
  readonly #durations = new Map<string, number>();
  /** What was learned from the last verified change. It takes effect if that change lands. */
  #pending = { added: [] as Check[], results: new Map<string, TestNames>(), skipped: false, checked: false };
  #storePasses: ((durations: ReadonlyMap<string, number>) => void) | null = null;
  #failures = new Map<Check, Failure>();

  constructor(folder: VerifiedFolder, options: VerifierOptions) {
    this.checks = options.checks;
    this.accepted = options.accepted;
    this.#folder = folder;
    this.#options = options;
    this.#runner = new CheckRunner(folder, options);
    this.#passes = new RememberedPasses(options.checks.records, folder.passConditions());
    this.#memory = options.memory ?? { reported: {} };
  }

  /** The same checks in a worktree. */
  inWorktree(folder: VerifiedFolder, hasAgentsCode: () => boolean): Verifier {
    return new Verifier(folder, { ...this.#options, memory: this.#memory, hasAgentsCode });
  }

  /** The checks that failed at the last baseline. */
  get failures(): ReadonlyMap<Check, Failure> {
    return this.#failures;
  }

  get failing(): readonly Check[] {
    return [...this.#failures.keys()];
  }

  /** Changes whenever a landing adds a check or shrinks the accepted failures. Earlier verdicts are then out of date. */
  get rules(): string {
    return `${this.checks.current.length} ${this.accepted.names.length}`;
  }

  /** How long the checks took on the tree that was last verified. */
  get measuredMs(): number {
    const passes = this.#passes.all.map(({ check, durationMs }) => [check.run, durationMs] as const);
    return [...new Map([...this.#durations, ...passes]).values()].reduce((sum, ms) => sum + ms, 0);
  }

  /** How long the general checks take, by this or an earlier command. */
  get suiteMs(): number {
    const { commands, records } = this.checks;
    return commands.reduce((sum, run) => sum + (this.#durations.get(run) ?? records.durationOf(run) ?? 0), 0);
  }

  /** How long an agent's own command may run, so that it can run the checks too. */
  get commandTimeoutMs(): number {
    return Math.ceil(Math.max(ENGINE_COMMAND_TIMEOUT_MS, this.suiteMs * TIMEOUT_FACTOR));
  }

  /**
   * The tests that dropped out of the last verified change's results. Where failures are accepted the exit code says
   * nothing, so this is the only sign of a runner that stopped at the first of them.
   */
  get unreported(): Finding[] {
    return [...this.#pending.results].flatMap(([command, { failed, passed }]) => {
      if (failed.length === 0) return [];
      const ran = new Set([...passed, ...failed]);
      const gone = this.#memory.reported[command]?.filter((name) => !ran.has(name)) ?? [];
      const text = `${command} no longer runs ${counted(gone.length, 'test')}, and may have stopped at an accepted failure: ${listed(gone, 10)}`;
      return gone.length > 0 ? [{ path: '', text }] : [];
    });
  }

  /** Runs every check on the last good commit, whose tree this is. */
  async baseline(tree: string, signal: AbortSignal): Promise<Failure | null> {
    const { checks, accepted } = this;
    const failures = new Map<Check, Failure>();
    const startedAt = performance.now();
    this.#pending.results.clear();
    await this.#passes.turnTo(tree, checks.current, { recalls: true });
    for (const check of checks.current) {
      const red = await this.#judgeAtBaseline(check, { tree, signal, mayAccept: true });
      if (red) failures.set(check, red);
    }
    this.#failures = failures;
    this.#storePasses = await this.#passes.prepareToStore();
    this.#keepResults();
    const wasAccepting = accepted.stopAccepting();
    if (signal.aborted || checks.current.length === 0) return null;

    const tests = this.#passes.all.flatMap(({ tests }) => tests ?? []);
    const durationMs = performance.now() - startedAt;
    const names = this.failing.map(({ name }) => name);
    this.#folder.journal.record({
      type: 'baseline',
      failing: names,
      accepted: [...this.#pending.results.values()].reduce((sum, { failed }) => sum + failed.length, 0),
      tests: tests.length > 0 ? Math.max(...tests) : null,
      durationMs,
    });
    if (wasAccepting && failures.size > 0) {
      throw new UserError(
        `No failing tests could be named for ${listed(names)}, so that failure cannot be accepted.`,
        `Have the check write JUnit, TAP or JSON results, and set its "results" in ${LAYOUT.config}. Or leave out --accept-failures, and it is fixed first.`,
      );
    }
    const [first, ...more] = failures.values();
    return first
      ? failure(first.summary, paragraphs(first.detail, ...more.map(({ summary }) => `Also: ${summary}`)))
      : null;
  }

  /** It stops at the first of these checks that is red. */
  async isAnyRed(checks: readonly Check[], tree: string, signal: AbortSignal): Promise<boolean> {
    await this.#passes.turnTo(tree, checks);
    for (const check of checks) if (await this.#judge(check, { tree, signal, mayAccept: true })) return true;
    return false;
  }

  /**
   * Runs the project's build, the task's own checks and then the other general ones. With `ignorePathFilters`, the
   * `paths` of a check are ignored.
   */
  async verify(
    change: Change,
    task: { checks: readonly string[]; ignorePathFilters: boolean; surroundings?: Surroundings },
    signal: AbortSignal,
  ): Promise<CheckFailure | null> {
    const { checks } = this;
    const subject = { tree: change.tree, files: change.files, taskId: change.taskId, signal };
    const { root } = this.#folder.setup;
    const added = checks.addedBy(change.files, root);
    const general = [...checks.inForceFor(change, root), ...added].filter(({ run }) => !task.checks.includes(run));
    const due = general.filter((check) => task.ignorePathFilters || concerns(check, change));
    const checked = task.checks.length + general.length > 0;
    this.#pending = { added, results: new Map(), skipped: due.length < general.length, checked };
    this.#storePasses = null;

    for (const check of general)
      if (!due.includes(check)) this.#runner.report(check, 'skipped', { durationMs: 0, tests: null });
    const own = task.checks.map((run) => checks.own(run));
    const built = due.findLastIndex(({ run }) => isBuild(run)) + 1;
    const inOrder = [...due.slice(0, built), ...own, ...due.slice(built)];
    await this.#passes.turnTo(change.tree, inOrder);
    for (const check of inOrder) {
      const isGeneral = due.includes(check);
      const judge = (variables?: Environment) => this.#judge(check, { ...subject, variables, mayAccept: isGeneral });
      const red = await (task.surroundings && !isGeneral ? task.surroundings(judge) : judge());
      if (red) return red;
    }
    this.#storePasses = await this.#passes.prepareToStore();
    return null;
  }

  /** Whether this command is known to pass on this tree. */
  async hasPassed(run: string, tree: string): Promise<boolean> {
    return (await this.#passes.recall(this.checks.own(run), tree)) !== undefined;
  }

  /** Whether the project has any general check, counting those that these changes add and those that `paths` would skip. */
  hasChecksFor(files: readonly ChangedFile[]): boolean {
    return this.checks.current.length > 0 || this.checks.addedBy(files, this.#folder.setup.root).length > 0;
  }

  /** The commands that a change's commit names, so that later runs keep them in force. */
  checksFoundIn({ files }: Change): string[] {
    return this.checks.toRecord(files, this.#folder.setup.root);
  }

  /** Call this when the last verified change has landed. Says whether it had any check, and whether any was skipped. */
  recordLanding(): { checked: boolean; skipped: boolean } {
    const { checks } = this;
    const { added, skipped, checked } = this.#pending;
    checks.add(added);
    if (added.length > 0) {
      const undo = `To stop that, list it under "skipChecks" in ${LAYOUT.config}.`;
      note(this.#folder.journal, `Now also checking: ${listed(added.map(({ run }) => run))}. ${undo}`);
    }
    this.#keepResults();
    return { checked, skipped };
  }

  #keepResults(): void {
    const { reported } = this.#memory;
    for (const [command, { failed, passed }] of this.#pending.results) {
      this.accepted.narrowTo(command, failed);
      if (failed.length > 0) reported[command] = [...passed, ...failed];
      else delete reported[command];
    }
    this.#options.remember?.(this.#memory);
    this.#storePasses?.(this.#durations);
    this.#storePasses = null;
  }

  /** No agent can fix a check that only the sandbox breaks, so that is found out before anything is spent. */
  async #judgeAtBaseline(check: Check, subject: Subject): Promise<Failure | null> {
    const red = await this.#judge(check, subject);
    // Later in a run the tree holds an agent's code, which never runs unconfined.
    const hasAgentsCode = this.#pending.checked || this.#options.hasAgentsCode?.();
    if (!red || hasAgentsCode || subject.signal.aborted || !(await this.#folder.confiner())) return red;
    if (!(await this.#runner.run(check, subject, { isUnconfined: true })).isGreen) return red;
    const again = await this.#judge(check, subject);
    if (!again || subject.signal.aborted) return again;
    throw new UserError(
      `The check "${check.name}" fails only in the sandbox, where it can write to the repository, temporary folders and package caches, and has none of your credentials: ${again.summary}`,
      again.obstacle
        ? `It seems that ${again.obstacle.text}. Or pass --sandbox off.`
        : `Add the folder that it writes to "sandboxWritable" in ${LAYOUT.config}, or the file or variable that it needs to "sandboxAllow", or pass --sandbox off.`,
    );
  }

  async #judge(check: Check, subject: Subject): Promise<CheckFailure | null> {
    const remembered = this.#passes.of(check);
    const verdict = remembered ? null : await this.#settle(check, subject);
    const measured = verdict ? measuredIn(verdict) : remembered;
    if (measured && this.checks.isGeneral(check)) this.#durations.set(check.run, measured.durationMs);
    if (verdict && !verdict.isGreen) return this.#describe(check, verdict, subject);
    if (remembered) this.#runner.report(check, 'cached', remembered);
    if (verdict?.passed) this.#passes.add(check, measuredIn(verdict));
    this.#pending.results.set(check.run, (!verdict?.passed && verdict?.tests) || NO_TESTS);
    return null;
  }

  /** Runs a check, and after a failure as often as it takes to tell whether the work is at fault. */
  async #settle(check: Check, subject: Subject): Promise<Verdict> {
    const key = `${subject.tree} ${check.run}`;
    const first = await this.#runner.run(check, subject, { flakyTests: this.#failedOn.get(key) });
    if (first.isGreen || subject.signal.aborted) return first;
    const { Reruns } = await import('./reruns/reruns.ts');
    const { files = [] } = subject;
    const worthRerunMs = subject.files ? WORTH_RERUN_MS.forTask : WORTH_RERUN_MS.atBaseline;
    const reruns = new Reruns(this.#runner, check, { ...subject, files, worthRerunMs }, first);
    const verdict = await (this.#options.trustsFailures ? reruns.retry() : reruns.judge());
    if (verdict.isGreen) this.flaky.push(...(reruns.failedTests.length > 0 ? reruns.failedTests : [check.name]));
    else if (!subject.signal.aborted) this.#failedOn.set(key, reruns.failedTests);
    return verdict;
  }

  async #describe(check: Check, verdict: Verdict, { mayAccept, signal }: Subject): Promise<CheckFailure> {
    const { root, env, settings } = this.#folder.setup;
    if (!signal.aborted) await this.#passes.doubt(check);
    const { sandboxRefusalIn } = await import('./sandbox-refusal.ts');
    const isConfined = (await this.#folder.confiner()) !== null;
    const summary = `${check.name} failed: ${summaryOf(verdict, mayAccept ? this.accepted.names : [])}`;
    return {
      ...failure(summary, paragraphs(verdict.remark, `$ ${check.run}\n${verdict.excerpt}`), 'check'),
      command: check.run,
      obstacle: isConfined ? sandboxRefusalIn(verdict, { root, env, allowed: settings.sandboxAllow }) : null,
    };
  }
}

/** A glob that names a folder covers what is in it. */
function concerns({ paths }: Check, { files }: Change): boolean {
  if (paths.length === 0) return true;
  const globs = paths.map((glob) => glob.replace(/\/+$/, '')).flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(globs, { dot: true });
  return files.some(({ path }) => matches(path));
}

function summaryOf(run: CheckRun, acceptedNames: readonly string[]): string {
  const unaccepted =
    acceptedNames.length > 0 ? (run.tests?.failed.filter((name) => !acceptedNames.includes(name)) ?? []) : [];
  return unaccepted.length > 0 ? listed(unaccepted, 3) : run.summary;
}
