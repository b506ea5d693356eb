import { join } from 'node:path';
import picomatch from 'picomatch';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { counted, listed, paragraphs } from '../formats/wording.ts';
import type { Change, ChangedFile, Check, Finding } from '../kernel/check.ts';
import { type CheckStatus, type Journal, note } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Command, Environment } from '../system/command.ts';
import type { AcceptedFailures } from './accepted-failures.ts';
import { type CheckList, isBuild } from './check-list.ts';
import type { TestNames } from './results/report.ts';
import { type CheckRun, runCheck } from './run-check.ts';

const ENGINE_COMMAND_TIMEOUT_MS = 10 * 60_000;
const TIMEOUT_FACTOR = 3;
const NO_TESTS: TestNames = { failed: [], passed: [] };

/** The folder in which checks run. */
export interface CheckFolder {
  setup: { root: string; redact: (text: string) => string };
  journal: Journal;
  env(role: string, taskId?: string): Environment;
  logFile(name: string): string;
  /** What puts a command in the sandbox, or `null` where the run is unconfined. */
  confiner(): Promise<((command: Command) => Command) | null>;
}

/** What is known of earlier runs of the checks. A build keeps it in the checkpoint. */
export interface CheckMemory {
  /** The commands that passed on one tree. */
  passed: { tree: string; checks: Record<string, Measured> };
  /** The tests that ran on the last good commit, for each command with accepted failures. */
  reported: Record<string, string[]>;
}

export interface VerifierOptions {
  checks: CheckList;
  accepted: AcceptedFailures;
  /** The role that the checks are told. */
  role?: string;
  /** Where the logs go, in place of the run's folder. */
  logFolder?: string;
  memory?: CheckMemory;
  /** Called whenever the memory describes the last good commit. */
  remember?(memory: CheckMemory): void;
  /** Whether the folder holds an agent's code although this verifier has verified no change. */
  hasAgentsCode?(): boolean;
}

interface Measured {
  durationMs: number;
  tests: number | null;
}

/** The tree that checks are run on, and the task that they are run for. */
interface Subject {
  tree: string;
  taskId?: string;
  signal: AbortSignal;
  /** More variables for the checks. */
  variables?: Environment;
}

/** Provides what a task's own checks need while they run. */
export type Surroundings = <Result>(run: (variables: Environment) => Promise<Result>) => Promise<Result>;

/** Runs the checks on a tree. A pass on that tree is remembered; a failure never is. */
export class Verifier {
  readonly checks: CheckList;
  readonly accepted: AcceptedFailures;
  readonly #folder: CheckFolder;
  readonly #options: VerifierOptions;
  readonly #memory: CheckMemory;
  readonly #failedOn = new Set<string>();
  readonly #durations = new Map<string, number>();
  /** What was learned from the last verified change. It takes effect if that change lands. */
  #pending = { added: [] as Check[], results: new Map<string, TestNames>(), skipped: false, checked: false };
  #failing: readonly Check[] = [];

  constructor(folder: CheckFolder, options: VerifierOptions) {
    this.checks = options.checks;
    this.accepted = options.accepted;
    this.#folder = folder;
    this.#options = options;
    this.#memory = options.memory ?? { passed: { tree: '', checks: {} }, reported: {} };
  }

  /** The same checks in a worktree. It remembers only its own passes, since it may lack something that the checkout has. */
  inWorktree(
    folder: CheckFolder,
    hasAgentsCode: () => boolean,
    own: { data: CheckMemory; rememberChecks(memory: CheckMemory): void },
  ): Verifier {
    const memory = { passed: structuredClone(own.data.passed), reported: this.#memory.reported };
    const remember = (now: CheckMemory) => {
      own.rememberChecks(now);
      this.#options.remember?.(this.#memory);
    };
    return new Verifier(folder, { ...this.#options, memory, remember, hasAgentsCode });
  }

  /** The checks that failed at the last baseline. */
  get failing(): readonly Check[] {
    return this.#failing;
  }

  /** Changes whenever a landing adds a check or shrinks the accepted failures. Earlier verdicts are then out of date. */
  get rules(): string {
    return `${this.checks.current.length} ${this.accepted.names.length}`;
  }

  /** How long the checks took on the tree that was last verified. */
  get measuredMs(): number {
    const passes = Object.entries(this.#memory.passed.checks).map(
      ([run, { durationMs }]) => [run, durationMs] as const,
    );
    return [...new Map([...this.#durations, ...passes]).values()].reduce((sum, ms) => sum + ms, 0);
  }

  /** How long an agent's own command may run, so that it can run the checks too. */
  get commandTimeoutMs(): number {
    const measured = [...this.#durations.values()].reduce((sum, ms) => sum + ms, 0);
    return Math.ceil(Math.max(ENGINE_COMMAND_TIMEOUT_MS, measured * TIMEOUT_FACTOR));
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
    this.#forgetBuilds(checks.current, tree);
    for (const check of checks.current) {
      const red = await this.#judgeAtBaseline(check, { tree, signal });
      if (red) failures.set(check, red);
    }
    this.#failing = [...failures.keys()];
    this.#keepResults();
    const wasAccepting = accepted.stopAccepting();
    if (signal.aborted || checks.current.length === 0) return null;

    const { passed } = this.#memory;
    const tests = Object.values(passed.tree === tree ? passed.checks : {}).flatMap(({ tests }) => tests ?? []);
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
    for (const check of checks) if (await this.#judge(check, { tree, signal }, { mayAccept: true })) return true;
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
  ): Promise<Failure | null> {
    const { checks } = this;
    const subject = { tree: change.tree, taskId: change.taskId, signal };
    const { root } = this.#folder.setup;
    const added = checks.addedBy(change.files, root);
    const general = [...checks.inForceFor(change, root), ...added].filter(({ run }) => !task.checks.includes(run));
    const due = general.filter((check) => task.ignorePathFilters || concerns(check, change));
    const checked = task.checks.length + general.length > 0;
    this.#pending = { added, results: new Map(), skipped: due.length < general.length, checked };

    for (const check of general) if (!due.includes(check)) this.#finish(check, 'skipped');
    const own = task.checks.map((run) => checks.own(run));
    const built = due.findLastIndex(({ run }) => isBuild(run)) + 1;
    const inOrder = [...due.slice(0, built), ...own, ...due.slice(built)];
    this.#forgetBuilds(inOrder, change.tree);
    for (const check of inOrder) {
      const isGeneral = due.includes(check);
      const judge = (variables?: Environment) =>
        this.#judge(check, { ...subject, variables }, { mayAccept: isGeneral });
      const red = await (task.surroundings && !isGeneral ? task.surroundings(judge) : judge());
      if (red) return red;
    }
    return null;
  }

  /** Whether this command is known to pass on this tree. */
  hasPassed(run: string, tree: string): boolean {
    return this.#rememberedPass(this.checks.own(run), tree) !== undefined;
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
  }

  /** What a build wrote is gone by now, so it runs again if any check has to. */
  #forgetBuilds(checks: readonly Check[], tree: string): void {
    if (checks.every((check) => this.#rememberedPass(check, tree))) return;
    for (const { run } of checks) if (isBuild(run)) delete this.#memory.passed.checks[run];
  }

  #rememberedPass({ run }: Check, tree: string): Measured | undefined {
    const { passed } = this.#memory;
    return passed.tree === tree && Object.hasOwn(passed.checks, run) ? passed.checks[run] : undefined;
  }

  /** No agent can fix a check that only the sandbox breaks, so that is found out before anything is spent. */
  async #judgeAtBaseline(check: Check, subject: Subject): Promise<Failure | null> {
    const red = await this.#judge(check, subject, { mayAccept: true });
    // Later in a run the tree holds an agent's code, which never runs unconfined.
    const hasAgentsCode = this.#pending.checked || this.#options.hasAgentsCode?.();
    if (!red || hasAgentsCode || subject.signal.aborted || !(await this.#folder.confiner())) return red;
    const outside = await this.#run(check, subject, { isConfined: false });
    if (!outside.passed && !this.accepted.covers(check.run, outside.tests?.failed ?? [])) return red;
    const again = await this.#judge(check, subject, { mayAccept: true });
    if (!again || subject.signal.aborted) return again;
    throw new UserError(
      `The check "${check.name}" fails only in the sandbox, where it can write to the repository, temporary folders and package caches, and has none of your credentials: ${again.summary}`,
      `Add the folder that it writes to "sandboxWritable" in ${LAYOUT.config}, or the file or variable that it needs to "sandboxAllow", or pass --sandbox off.`,
    );
  }

  async #judge(check: Check, subject: Subject, { mayAccept }: { mayAccept: boolean }): Promise<Failure | null> {
    const { accepted } = this;
    const memory = this.#memory;
    const { tree, signal } = subject;
    if (memory.passed.tree !== tree) memory.passed = { tree, checks: {} };
    const remembered = this.#rememberedPass(check, tree);
    if (remembered) {
      this.#pending.results.set(check.run, NO_TESTS);
      return this.#finish(check, 'cached', remembered);
    }
    for (let retriesLeft = check.retries; ; retriesLeft--) {
      const run = await this.#run(check, subject);
      const measured = { durationMs: run.durationMs, tests: run.testCount };
      const failed = run.passed ? [] : (run.tests?.failed ?? []);
      if (run.passed || (mayAccept && accepted.covers(check.run, failed))) {
        if (run.passed) memory.passed.checks[check.run] = measured;
        this.#pending.results.set(check.run, run.passed ? NO_TESTS : (run.tests ?? NO_TESTS));
        const wasRed = this.#failedOn.has(`${tree} ${check.run}`);
        return this.#finish(check, wasRed ? 'flaky' : run.passed ? 'passed' : 'accepted', measured);
      }
      this.#finish(check, 'failed', measured);
      this.#failedOn.add(`${tree} ${check.run}`);
      if (retriesLeft === 0 || signal.aborted) return describe(check, run, mayAccept ? accepted.names : []);
    }
  }

  #run(check: Check, { taskId, signal, variables }: Subject, { isConfined = true } = {}): Promise<CheckRun> {
    const folder = this.#folder;
    const { root: cwd, redact } = folder.setup;
    return this.checks.inTurn(check, async () => {
      const wrap = (isConfined && (await folder.confiner())) || ((command: Command) => command);
      const { logFolder } = this.#options;
      const logFile = logFolder ? join(logFolder, 'check') : folder.logFile('check');
      folder.journal.record({ type: 'check-started', name: check.name, log: logFile });
      const env = { ...folder.env(this.#options.role ?? 'build', taskId), ...variables };
      return runCheck(check, { cwd, env, logFile, redact, signal, wrap, readTests: this.accepted.concerns(check.run) });
    });
  }

  #finish(check: Check, status: CheckStatus, measured: Measured = { durationMs: 0, tests: null }): null {
    const isGeneral = this.checks.current.some(({ run }) => run === check.run);
    if (isGeneral && status !== 'skipped') this.#durations.set(check.run, measured.durationMs);
    this.#folder.journal.record({ type: 'check-finished', name: check.name, status, ...measured });
    return null;
  }
}

/** A glob that names a folder covers what is in it. */
function concerns({ paths }: Check, { files }: Change): boolean {
  if (paths.length === 0) return true;
  const globs = paths.map((glob) => glob.replace(/\/+$/, '')).flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(globs, { dot: true });
  return files.some(({ path }) => matches(path));
}

function describe(check: Check, run: CheckRun, acceptedNames: readonly string[]): Failure {
  const unaccepted =
    acceptedNames.length > 0 ? (run.tests?.failed.filter((name) => !acceptedNames.includes(name)) ?? []) : [];
  const summary = unaccepted.length > 0 ? listed(unaccepted, 3) : run.summary;
  return failure(`${check.name} failed: ${summary}`, `$ ${check.run}\n${run.excerpt}`, 'check');
}
