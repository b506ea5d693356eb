import type { Change, ChangedFile, Check } from '../kernel/check.ts';
import type { CheckRecords } from './check-records.ts';
import { type Ci, readCi } from './detect/ci/checks.ts';
import { affectsDetection, detectChecks, isStillUsable } from './detect/index.ts';
import { CheckTurns, type Company, type Turn } from './turns.ts';

/** Stands for every check of a task's own, and for the challenge. They differ from task to task, but run the same suite. */
const TASKS_CHECKS = '';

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
  /** The workflows as they were at the start, so that no agent can write itself a check. */
  readonly #ci: Ci;
  readonly #configured: readonly Check[];
  /** Every command that was configured or detectable at the start. If the user left one out, it must not come back. */
  readonly #seen: Set<string>;
  /** The tasks for which each check has failed beside another, and then passed alone. `null` once it has proved flaky. */
  readonly #suspicions = new Map<string, Set<string | undefined> | null>();
  readonly turns = new CheckTurns();
  readonly records: CheckRecords;
  /** The commands that have passed in this run with a worker's PORT. */
  readonly passedWithPort = new Set<string>();
  current: readonly Check[];

  constructor(
    root: string,
    configured: readonly Check[],
    fromCommand: (run: string) => Check,
    records: CheckRecords,
    { detects = true, found = [], skipped = [] }: CheckListOptions = {},
  ) {
    const listed = [...configured.map(({ run }) => run), ...skipped];
    this.#ci = readCi(root);
    const detected = detectChecks(root, this.#ci).filter((run) => !listed.includes(run));
    const detectsAll = detects && configured.length === 0;
    // A workflow that runs the same tool in another way must not take away a check that a task has brought.
    const brought = detectsAll
      ? []
      : found.filter((run) => !listed.includes(run) && (detected.includes(run) || isStillUsable(root, run)));
    const inForce = detectsAll
      ? detected
      : [...new Set([...detected.filter((run) => brought.includes(run)), ...brought])];
    this.#fromCommand = fromCommand;
    this.#configured = configured;
    this.records = records;
    this.#seen = new Set([...detected, ...listed, ...inForce]);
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
    return detectChecks(root, this.#ci)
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
    const detected = detectChecks(root, this.#ci);
    const isUsable = ({ run }: Check) => detected.includes(run) || isStillUsable(root, run);
    return this.current.filter((check) => this.#configured.includes(check) || isUsable(check));
  }

  add(checks: readonly Check[]): void {
    this.current = [...this.current, ...checks.filter(({ run }) => !this.#seen.has(run))];
    for (const { run } of checks) this.#seen.add(run);
  }

  isGeneral({ run }: Check): boolean {
    return this.commands.includes(run);
  }

  /** Runs a check, and if it is exclusive, only once no other exclusive one is running. */
  inTurn<Result>(
    check: Check,
    turn: Pick<Turn, 'signal' | 'isAlone'>,
    run: (company: Company) => Promise<Result>,
  ): Promise<Result> {
    return this.turns.take({ ...turn, command: check.run, isExclusive: () => this.isExclusive(check) }, run);
  }

  isExclusive(check: Check): boolean {
    return check.exclusive ?? (this.collides(check) || this.needsFixedPort(check));
  }

  /** Whether it has been found to fail beside another check. A task's own check is taken to if any other does. */
  collides(check: Check): boolean {
    const suspects = this.isGeneral(check)
      ? [check.run]
      : [TASKS_CHECKS, ...this.current.flatMap(({ run, exclusive }) => (exclusive === false ? [] : run))];
    return suspects.some((command) => this.records.has('collides', command));
  }

  needsFixedPort({ run }: Check): boolean {
    return this.records.has('fixed-port', run);
  }

  /** `beside` are the commands that ran as it failed. Returns whether that changes anything. */
  learnCollision(check: Check, beside: ReadonlySet<string>): boolean {
    const own = this.#nameOf(check);
    // A check that takes turns already can only have met one that does not.
    const others = this.current.filter((other) => beside.has(other.run) && !this.isExclusive(other));
    const culprits = this.isExclusive(check) ? others : [check];
    const learned = culprits.filter(({ exclusive }) => exclusive === undefined).map((one) => this.#nameOf(one));
    for (const command of learned) this.records.learn('collides', command);
    return learned.includes(own);
  }

  /** Returns whether that is news. */
  learnFixedPort(check: Check): boolean {
    const isNews = !this.needsFixedPort(check);
    this.records.learn('fixed-port', check.run);
    this.records.learn('collides', this.#nameOf(check));
    return isNews;
  }

  /** The check has failed beside another, and has passed alone. Returns whether that has now happened to two tasks. */
  suspect(check: Check, taskId: string | undefined): boolean {
    const name = this.#nameOf(check);
    if (!this.#suspicions.has(name)) this.#suspicions.set(name, new Set());
    return (this.#suspicions.get(name)?.add(taskId).size ?? 0) > 1;
  }

  /** The check has failed and passed with no other beside it, so it is flaky, and taking turns would not help. */
  clearSuspicion(check: Check): void {
    const name = this.#nameOf(check);
    if ((this.#suspicions.get(name)?.size ?? 0) > 1) this.records.forget('collides', name);
    this.#suspicions.set(name, null);
  }

  #nameOf(check: Check): string {
    return this.isGeneral(check) ? check.run : TASKS_CHECKS;
  }
}
