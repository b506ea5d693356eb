import type { Check } from '../kernel/check.ts';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import type { ChangedFile } from '../kernel/ports.ts';
import { affectsDetection, detectChecks } from './detect/index.ts';

/** The checks in force. They can be added to during a run, and never removed. */
export class CheckList {
  readonly #fromCommand: (run: string) => Check;
  /** A check that could be detected at start, and is not configured, is one that the user left out. */
  readonly #seen: Set<string>;
  readonly #exclusively = oneAtATime();
  current: readonly Check[];

  constructor(root: string, configured: readonly Check[], fromCommand: (run: string) => Check) {
    this.#fromCommand = fromCommand;
    const detected = detectChecks(root);
    this.current = configured.length > 0 ? configured : detected.map(fromCommand);
    this.#seen = new Set([...detected, ...configured.map(({ run }) => run)]);
  }

  get commands(): string[] {
    return this.current.map(({ run }) => run);
  }

  /** A task's own `check:`, with the settings of the configured check that has the same command. */
  own(run: string): Check {
    return { ...(this.current.find((check) => check.run === run) ?? this.#fromCommand(run)), paths: [] };
  }

  /** The checks that these changes to manifests bring with them. */
  broughtBy(files: readonly ChangedFile[], root: string): Check[] {
    // A first test file can be all that a project lacked.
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
