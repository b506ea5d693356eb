// Runs one check once in a folder: in its turn, in the sandbox, and with its log and its entries in the journal.

import type { Check } from '../kernel/check.ts';
import type { CheckStatus, Journal } from '../kernel/events.ts';
import type { Command, Environment } from '../system/command.ts';
import { statOf } from '../system/file-contents.ts';
import { freePort } from '../system/loopback.ts';
import type { AcceptedFailures } from './accepted-failures.ts';
import type { CheckList } from './check-list.ts';
import type { Measured } from './check-records.ts';
import { type CheckRun, runCheck } from './run-check.ts';
import type { Company } from './turns.ts';

const MOST_OUTPUT_CHARS = 1_000_000;

/** The folder in which checks run. */
export interface CheckFolder {
  setup: { root: string; env: Environment; redact: (text: string) => string };
  journal: Journal;
  /** In a parallel build, the worker's number and its own port. */
  worker?: number;
  port?: number;
  env(role: string, taskId?: string): Environment;
  logFile(name: string): string;
  /** What puts a command in the sandbox, or `null` where the run is unconfined. */
  confiner(): Promise<((command: Command) => Command) | null>;
  /** Takes back what checks have written since then, where the files are not the user's. */
  undoWritesSince(epochMs: number): Promise<void>;
}

export interface RunnerOptions {
  checks: CheckList;
  accepted: AcceptedFailures;
  /** The role that the checks are told. */
  role?: string;
}

/** What a check is run for. */
export interface Occasion {
  taskId?: string;
  signal: AbortSignal;
  /** Whether failures that the user has accepted are let through. */
  mayAccept: boolean;
  /** More variables for the check. */
  variables?: Environment;
}

export interface Manner {
  isAlone?: boolean;
  isUnconfined?: boolean;
  withoutPort?: boolean;
  /** A second copy runs beside it, as another worker's would. It is green only if both are. */
  isDoubled?: boolean;
  /** If it is green, it is reported as flaky, with these as the tests that had failed. */
  flakyTests?: string[];
}

export interface Trial extends CheckRun {
  /** It passed, or failed only as the user allows. */
  isGreen: boolean;
  company: Company;
  /** The start of its output, which is not redacted. */
  lines: string[];
  /** By the clock of the files. */
  startedAt: number;
}

export class CheckRunner {
  readonly folder: CheckFolder;
  readonly checks: CheckList;
  readonly #options: RunnerOptions;

  constructor(folder: CheckFolder, options: RunnerOptions) {
    this.folder = folder;
    this.checks = options.checks;
    this.#options = options;
  }

  run(check: Check, occasion: Occasion, manner: Manner = {}): Promise<Trial> {
    const { folder, checks } = this;
    const { role = 'build' } = this.#options;
    const { signal, taskId, variables } = occasion;
    const newLog = () => folder.logFile('check');
    return checks.inTurn(check, { signal, isAlone: manner.isAlone }, async (company) => {
      const wrap = (!manner.isUnconfined && (await folder.confiner())) || ((command: Command) => command);
      const usersPort = (manner.withoutPort || checks.needsFixedPort(check)) && { PORT: folder.setup.env.PORT };
      const env = { ...folder.env(role, taskId), ...usersPort, ...variables };
      const envs = manner.isDoubled ? [env, await asAnotherWorkers(env, !usersPort)] : [env];
      const logFile = newLog();
      folder.journal.record({ type: 'check-started', name: check.name, log: logFile });
      const copies = envs.map((one, at) => ({ env: one, wrap, logFile: at === 0 ? logFile : newLog() }));
      const trials = await Promise.all(copies.map((copy) => this.#observe(check, occasion, copy)));
      const trial = { ...trials.reduce((one, other) => (one.isGreen ? other : one)), company };
      const flakyTests = trial.isGreen ? manner.flakyTests : undefined;
      const status = flakyTests ? 'flaky' : trial.passed ? 'passed' : trial.isGreen ? 'accepted' : 'failed';
      if (trial.isGreen && !usersPort) checks.passedWithPort.add(check.run);
      this.report(check, status, measuredIn(trial), flakyTests);
      return trial;
    });
  }

  report({ name }: Check, status: CheckStatus, { durationMs, tests }: Measured, flakyTests?: string[]): void {
    this.folder.journal.record({ type: 'check-finished', name, status, durationMs, tests, flakyTests });
  }

  async #observe(
    check: Check,
    { signal, mayAccept }: Occasion,
    copy: { env: Environment; wrap: (command: Command) => Command; logFile: string },
  ): Promise<Omit<Trial, 'company'>> {
    const { accepted } = this.#options;
    const { root: cwd, redact } = this.folder.setup;
    const lines: string[] = [];
    let room = MOST_OUTPUT_CHARS;
    const onLine = (line: string) => {
      room -= line.length + 1;
      if (room > 0) lines.push(line);
    };
    const now = Date.now();
    const readTests = accepted.concerns(check.run);
    const run = await runCheck(check, { ...copy, cwd, redact, signal, readTests, onLine });
    const isGreen = run.passed || (mayAccept && accepted.covers(check.run, run.tests?.failed ?? []));
    // The times of files lag behind the clock by some milliseconds, and the log is made just before the check starts.
    return { ...run, isGreen, lines, startedAt: Math.min(now, statOf(copy.logFile)?.birthtimeMs || now) };
  }
}

export function measuredIn({ durationMs, testCount }: CheckRun): Measured {
  return { durationMs, tests: testCount };
}

async function asAnotherWorkers(env: Environment, hasOwnPort: boolean): Promise<Environment> {
  const port = hasOwnPort && { PORT: String(await freePort()) };
  return { ...env, ...port, VRALPHY_WORKER: env.VRALPHY_WORKER === '1' ? '2' : '1' };
}
