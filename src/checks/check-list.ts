import type { ChangedFile, Check } from '../kernel/check.ts';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { affectsDetection, detectChecks } from './detect/index.ts';

/** The checks in force. They can be added to during a run, and never removed. */
export class CheckList {
  readonly #fromCommand: (run: string) => Check;
  /** Every command that was configured or detectable at the start. If the user left one out, it must not come back. */
  readonly #seen: Set<string>;
  readonly #exclusively = oneAtATime();
  current: readonly Check[];

  /** With none configured and `detects` set, the checks are those that the project's files suggest. */
  constructor(
    root: string,
    configured: readonly Check[],
    fromCommand: (run: string) => Check,
    { detects = true } = {},
  ) {
    this.#fromCommand = fromCommand;
    const detected = detectChecks(root);
    this.current = configured.length > 0 || !detects ? configured : detected.map(fromCommand);
    this.#seen = new Set([...detected, ...configured.map(({ run }) => run)]);
  }

  get commands(): string[] {
    return this.current.map(({ run }) => run);
  }

  /** A task's own `check:`, with the settings of the configured check that has the same command. */
  own(run: string): Check {
    return { ...(this.current.find((check) => check.run === run) ?? this.#fromCommand(run)), paths: [] };
  }

  /** The checks that can be detected only now that these files have changed. */
  addedBy(files: readonly ChangedFile[], root: string): Check[] {
    // In a project with no checks, a first test file is enough to make one detectable.
    if (this.current.length > 0 && !files.some(({ path }) => affectsDetection(path))) return [];
    return detectChecks(root)
      .filter((run) => !this.#seen.has(run))
      .map(this.#fromCommand);
  }

  add(checks: readonly Check[]): void {
    this.current = [...this.current, ...checks.filter(({ run }) => !this.#seen.has(run))];
    for (const { run } of checks) this.#seen.add(run);
  }

  /** Runs a check, and if it is exclusive, only once no other exclusive one is running. */
  inTurn<Result>(check: Check, run: () => Promise<Result>): Promise<Result> {
    return check.exclusive ? this.#exclusively(run) : run();
  }
}
