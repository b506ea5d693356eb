import type { Change, ChangedFile, Check } from '../kernel/check.ts';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { affectsDetection, detectChecks } from './detect/index.ts';

export interface CheckListOptions {
  /** Whether a project with no configured check gets those that its files suggest. */
  detects?: boolean;
  /** The commands that earlier tasks brought. Each counts for as long as the project's files suggest it. */
  found?: readonly string[];
  /** Commands that are never taken from detection. */
  skipped?: readonly string[];
}

/** Whether a command builds the project, so that the checks after it may need what it writes. */
export function isBuild(run: string): boolean {
  return /^(?:npm|pnpm|yarn|bun|make)\b.*\bbuild$|^(?:npx )?tsc\b(?!.*--noEmit)/.test(run);
}

/** The checks in force. A task can add to them, and can never remove one. */
export class CheckList {
  readonly #fromCommand: (run: string) => Check;
  readonly #configured: readonly Check[];
  /** Every command that was configured or detectable at the start. If the user left one out, it must not come back. */
  readonly #seen: Set<string>;
  readonly #exclusively = oneAtATime();
  current: readonly Check[];

  constructor(
    root: string,
    configured: readonly Check[],
    fromCommand: (run: string) => Check,
    { detects = true, found = [], skipped = [] }: CheckListOptions = {},
  ) {
    const listed = [...configured.map(({ run }) => run), ...skipped];
    const detected = detectChecks(root).filter((run) => !listed.includes(run));
    const inForce = detected.filter((run) => (detects && configured.length === 0) || found.includes(run));
    this.#fromCommand = fromCommand;
    this.#configured = configured;
    this.#seen = new Set([...detected, ...listed]);
    this.current = [...configured, ...inForce.map(fromCommand)];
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

  /** The commands that the commit of these files has to record. With none configured, each run detects them all again. */
  toRecord(files: readonly ChangedFile[], root: string): string[] {
    return this.#configured.length > 0 ? this.addedBy(files, root).map(({ run }) => run) : [];
  }

  /** The checks in force for a change. A revert, or a commit of the user's, may take away what a detected one runs. */
  inForceFor({ taskId }: Change, root: string): readonly Check[] {
    if (taskId !== undefined || this.current.length === this.#configured.length) return this.current;
    const detected = detectChecks(root);
    return this.current.filter((check) => this.#configured.includes(check) || detected.includes(check.run));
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
