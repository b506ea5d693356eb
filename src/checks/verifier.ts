import picomatch from 'picomatch';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { counted, listed, paragraphs } from '../formats/wording.ts';
import type { Check, Finding } from '../kernel/check.ts';
import type { CheckpointData } from '../kernel/checkpoint.ts';
import { type CheckStatus, type Journal, note } from '../kernel/events.ts';
import { type Change, type ChangedFile, type Failure, failure } from '../kernel/ports.ts';
import type { Command, Environment } from '../system/command.ts';
import type { AcceptedFailures } from './accepted-failures.ts';
import type { CheckList } from './check-list.ts';
import type { TestNames } from './results/report.ts';
import { type CheckRun, runCheck } from './run-check.ts';

const ENGINE_COMMAND_TIMEOUT_MS = 10 * 60_000;
const TIMEOUT_FOR_EACH_MEASURED_MS = 3;
const NO_TESTS: TestNames = { failed: [], passed: [] };

export interface VerifierPorts {
  root: string;
  checks: CheckList;
  accepted: AcceptedFailures;
  journal: Journal;
  memory: Pick<CheckpointData, 'passed' | 'reported'>;
  env(taskId: string | undefined): Environment;
  logFile(name: string): string;
  /** Whether an agent has changed the last good commit, through some other verifier. */
  hasAgentsCode?(): boolean;
  redact: (text: string) => string;
  /** `null` where the run is unconfined. */
  confine: ((command: Command) => Command) | null;
}

interface Occasion {
  tree: string;
  taskId?: string;
  signal: AbortSignal;
}

const unconfined = (command: Command) => command;

/** Runs the checks on a tree. A pass on that tree is remembered; a failure never is. */
export class Verifier {
  readonly #ports: VerifierPorts;
  readonly #failedOn = new Set<string>();
  readonly #durations = new Map<string, number>();
  /** What the last verified change brings, should it land. */
  #pending = { added: [] as Check[], results: new Map<string, TestNames>(), skipped: false, checked: false };
  /** The checks that were red at the last baseline. */
  protected failing: readonly Check[] = [];

  constructor(ports: VerifierPorts) {
    this.#ports = ports;
  }

  /** How long an agent's own command may run, so that it can run the checks too. */
  get commandTimeoutMs(): number {
    const measured = [...this.#durations.values()].reduce((sum, ms) => sum + ms, 0);
    return Math.ceil(Math.max(ENGINE_COMMAND_TIMEOUT_MS, measured * TIMEOUT_FOR_EACH_MEASURED_MS));
  }

  /**
   * The tests that dropped out of the last verified change's results. Where failures are accepted the exit code says
   * nothing, so this is the only sign of a runner that stopped at the first of them.
   */
  get unreported(): Finding[] {
    return [...this.#pending.results].flatMap(([command, { failed, passed }]) => {
      if (failed.length === 0) return [];
      const ran = new Set([...passed, ...failed]);
      const gone = this.#ports.memory.reported[command]?.filter((name) => !ran.has(name)) ?? [];
      const text = `${command} no longer runs ${counted(gone.length, 'test')}, and may have stopped at an accepted failure: ${listed(gone, 10)}`;
      return gone.length > 0 ? [{ path: '', text }] : [];
    });
  }

  async baseline(tree: string, signal: AbortSignal): Promise<Failure | null> {
    const { checks, accepted, journal, memory } = this.#ports;
    const failures = new Map<Check, Failure>();
    const startedAt = performance.now();
    this.#pending.results.clear();
    for (const check of checks.current) {
      const red = await this.#judgeAtBaseline(check, { tree, signal });
      if (red) failures.set(check, red);
    }
    this.failing = [...failures.keys()];
    this.#narrowAccepted();
    const wasOpen = accepted.isOpen;
    accepted.isOpen = false;
    if (signal.aborted || checks.current.length === 0) return null;

    const tests = Object.values(memory.passed.tree === tree ? memory.passed.checks : {}).flatMap(
      ({ tests }) => tests ?? [],
    );
    const durationMs = performance.now() - startedAt;
    const names = this.failing.map(({ name }) => name);
    journal.record({
      type: 'baseline',
      failing: names,
      accepted: [...this.#pending.results.values()].reduce((sum, { failed }) => sum + failed.length, 0),
      tests: tests.length > 0 ? Math.max(...tests) : null,
      durationMs,
    });
    if (wasOpen && failures.size > 0) {
      throw new UserError(
        `No failing tests could be named for ${listed(names)}, so that failure cannot be accepted.`,
        `Have the check write JUnit, TAP or JSON results, and set its "results" in ${LAYOUT.config}. Or leave out --accept-failures, and it is mended first.`,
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

  async verify(
    change: Change,
    task: { checks: readonly string[]; skipNone: boolean },
    signal: AbortSignal,
  ): Promise<Failure | null> {
    const { checks } = this.#ports;
    const occasion = { tree: change.tree, taskId: change.taskId, signal };
    const added = checks.broughtBy(change.files, this.#ports.root);
    const general = [...checks.current, ...added].filter(({ run }) => !task.checks.includes(run));
    const due = general.filter((check) => task.skipNone || concerns(check, change));
    const checked = task.checks.length + general.length > 0;
    this.#pending = { added, results: new Map(), skipped: due.length < general.length, checked };

    for (const check of general) if (!due.includes(check)) this.#finish(check, 'skipped');
    for (const check of [...task.checks.map((run) => checks.own(run)), ...due]) {
      const red = await this.#judge(check, occasion, { mayAccept: due.includes(check) });
      if (red) return red;
    }
    return null;
  }

  async failsBefore(
    tree: string,
    task: { id: string; checks: readonly string[] },
    signal: AbortSignal,
  ): Promise<boolean> {
    const { checks, memory, confine } = this.#ports;
    for (const check of task.checks.map((run) => checks.own(run))) {
      if (memory.passed.tree === tree && Object.hasOwn(memory.passed.checks, check.run)) continue;
      const run = await checks.inTurn(check, () =>
        this.#run(check, { tree, taskId: task.id, signal }, confine ?? unconfined),
      );
      if (!run.passed) return true;
    }
    return false;
  }

  hasChecksFor(files: readonly ChangedFile[]): boolean {
    const { checks, root } = this.#ports;
    return checks.current.length > 0 || checks.broughtBy(files, root).length > 0;
  }

  landed(): { checked: boolean; skipped: boolean } {
    const { checks, journal } = this.#ports;
    const { added, skipped, checked } = this.#pending;
    const hadChecks = checks.current.length > 0;
    checks.add(added);
    if (added.length > 0) {
      const keep = hadChecks ? ` To keep that after this run, add it to "checks" in ${LAYOUT.config}.` : '';
      note(journal, `Now also checking: ${listed(added.map(({ run }) => run))}.${keep}`);
    }
    this.#narrowAccepted();
    return { checked, skipped };
  }

  #narrowAccepted(): void {
    const { accepted, memory } = this.#ports;
    for (const [command, { failed, passed }] of this.#pending.results) {
      accepted.narrowTo(command, failed);
      if (failed.length > 0) memory.reported[command] = [...passed, ...failed];
      else delete memory.reported[command];
    }
  }

  /** No agent can mend a check that only the sandbox breaks, so that is found out before anything is spent. */
  async #judgeAtBaseline(check: Check, occasion: Occasion): Promise<Failure | null> {
    const { confine, accepted } = this.#ports;
    const red = await this.#judge(check, occasion, { mayAccept: true });
    // Later in a run the tree holds an agent's code, which never runs unconfined.
    if (!red || !confine || this.#pending.checked || this.#ports.hasAgentsCode?.() || occasion.signal.aborted)
      return red;
    const outside = await this.#run(check, occasion, unconfined);
    if (!outside.passed && !accepted.covers(check.run, outside.tests?.failed ?? [])) return red;
    const again = await this.#judge(check, occasion, { mayAccept: true });
    if (!again || occasion.signal.aborted) return again;
    throw new UserError(
      `The check "${check.name}" fails only in the sandbox, where it can write to the repository, temporary folders and package caches: ${again.summary}`,
      `Add the folder that it writes to "sandboxWritable" in ${LAYOUT.config}, or pass --sandbox off.`,
    );
  }

  async #judge(check: Check, occasion: Occasion, { mayAccept }: { mayAccept: boolean }): Promise<Failure | null> {
    const { memory, accepted, confine } = this.#ports;
    const { tree, signal } = occasion;
    if (memory.passed.tree !== tree) memory.passed = { tree, checks: {} };
    const remembered = Object.hasOwn(memory.passed.checks, check.run) && memory.passed.checks[check.run];
    if (remembered) {
      this.#pending.results.set(check.run, NO_TESTS);
      return this.#finish(check, 'cached', remembered);
    }
    for (let retriesLeft = check.retries; ; retriesLeft--) {
      const run = await this.#ports.checks.inTurn(check, () => this.#run(check, occasion, confine ?? unconfined));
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

  #run(check: Check, { taskId, signal }: Occasion, wrap: (command: Command) => Command): Promise<CheckRun> {
    const { root, journal, accepted, redact } = this.#ports;
    const logFile = this.#ports.logFile('check');
    journal.record({ type: 'check-started', name: check.name, log: logFile });
    const env = this.#ports.env(taskId);
    return runCheck(check, { cwd: root, env, logFile, redact, signal, wrap, readTests: accepted.concerns(check.run) });
  }

  #finish(
    check: Check,
    status: CheckStatus,
    measured: { durationMs: number; tests: number | null } = { durationMs: 0, tests: null },
  ): null {
    const isGeneral = this.#ports.checks.current.some(({ run }) => run === check.run);
    if (isGeneral && status !== 'skipped') this.#durations.set(check.run, measured.durationMs);
    this.#ports.journal.record({ type: 'check-finished', name: check.name, status, ...measured });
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
