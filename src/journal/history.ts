// The one history of a run's attempts. The report, the logs and the dashboard all read it, and none folds the journal
// for itself. The dashboard runs this file in a browser, so it must import no Node module.

import type { ChallengeResult, Finding } from '../kernel/check.ts';
import type { CheckStatus, CommitRef, Entry, Fault, JournalEntry, TaskRef } from '../kernel/events.ts';
import { examOf } from '../kernel/exams.ts';
import {
  belongsToExam,
  INITIAL_STATE,
  isOutcome,
  type OutcomeEntry,
  plus,
  reduce,
  type Spending,
  testCountOf,
  workOf,
} from '../kernel/state.ts';
import { type Headline, headlineOf } from './headlines.ts';

export type ProgramStart = Entry<'agent-started' | 'check-started' | 'hook-started'>;
type ProgramEnd = Entry<'agent-finished' | 'check-finished' | 'challenged' | 'tried-before' | 'hook-finished'>;

/** One call of an engine, or one run of a check or a hook. */
export interface Program {
  start: ProgramStart;
  /** `null` while it runs, and for a program whose end was never recorded. */
  end: ProgramEnd | null;
  /** Where no end was recorded, this is when its worker went on to something else. */
  endedAt: number | null;
  /** `null` for a program that ran between attempts, such as the baseline's checks. */
  attempt: Attempt | null;
  /** The spec, for a program that ran as part of an exam. */
  examined: string | null;
}

/** An attempt at a task, a pass of `plan`, or an iteration of a prompt or of hats. */
export interface Attempt {
  /** The sequence number of its first entry, which identifies it. */
  seq: number;
  worker: number;
  task: TaskRef | null;
  number: number;
  /** What was wrong with the work that it starts from. */
  fixing: Fault | null;
  startedAt: number;
  endedAt: number | null;
  spent: Spending;
  programs: Program[];
  /** Includes the checks that were cached or skipped, which ran no program and have no log. */
  checks: { name: string; status: CheckStatus; log: string | null; tests: number | null }[];
  challenge: ChallengeResult | null;
  findings: Finding[];
  notes: string[];
  review: { accepted: boolean; said: string } | null;
  outcome: OutcomeEntry | null;
  /** The task was parked by this attempt, or after its rejection. */
  parked: Entry<'parked'> | null;
  /** How it ended, in the words that the terminal printed. */
  headline: Headline | null;
  /** How much its landing grew the largest suite, where that is known. */
  testsAdded: number | null;
}

export interface PlanChange extends TaskRef {
  change: 'added' | 'changed' | 'removed';
  /** The task that was being built. */
  during: string | null;
}

/** A check that failed, and then passed on the same files. */
export interface FlakyCheck {
  check: string;
  /** Those that failed, as far as its output names them. */
  tests: string[];
  /** The task that it was run for; `null` for a baseline. */
  taskId: string | null;
}

export function historyOf(entries: Iterable<JournalEntry>): RunHistory {
  const history = new RunHistory();
  for (const entry of entries) history.add(entry);
  return history;
}

/** Adding an entry costs the same however long the run has been. Every list is oldest first. */
export class RunHistory {
  state = INITIAL_STATE;
  readonly attempts: Attempt[] = [];
  readonly programs: Program[] = [];
  readonly waits: { worker: number; from: number; to: number; why: string }[] = [];
  /** Those of a prompt or of hats. A build's commits are in its attempts' outcomes. */
  readonly commits: CommitRef[] = [];
  readonly planChanges: PlanChange[] = [];
  readonly flaky: FlakyCheck[] = [];
  readonly warnings = new Set<string>();
  /** How long the run was paused or waited for a limit, with no engine or check at work. */
  idleMs = 0;

  readonly #attemptByWorker = new Map<number, Attempt>();
  readonly #lastAttemptByTask = new Map<string, Attempt>();
  /** A worker runs one engine or check at a time, and the hooks run one at a time beside them. */
  readonly #running = new Map<JournalEntry['worker'] | 'hook', Program>();

  add(entry: JournalEntry): void {
    this.#countIdleTime(entry.at);
    this.state = reduce(this.state, entry);
    const worker = entry.worker ?? 1;
    const attempt = belongsToExam(this.state, entry) ? null : (this.#attemptByWorker.get(worker) ?? null);
    if (isOutcome(entry)) return this.#recordOutcome(entry, attempt);
    switch (entry.type) {
      case 'attempt-started':
        if (attempt) attempt.endedAt = entry.at;
        return this.#startAttempt(entry, worker);
      case 'agent-started':
      case 'check-started':
      case 'hook-started':
        return this.#startProgram(entry, attempt);
      case 'agent-finished':
        if (attempt) attempt.spent = plus(attempt.spent, entry.usage);
        this.#endProgram(entry, entry);
        return;
      case 'check-finished': {
        const log = this.#endProgram(entry, entry)?.start.log ?? null;
        attempt?.checks.push({ name: entry.name, status: entry.status, log, tests: entry.tests });
        if (entry.status === 'flaky')
          this.flaky.push({ check: entry.name, tests: entry.flakyTests ?? [], taskId: attempt?.task?.id ?? null });
        return;
      }
      case 'challenged': {
        const { verdict, why, untested, runs } = entry;
        if (attempt) attempt.challenge = { verdict, why, untested, runs };
        if (runs > 0) this.#endProgram(entry, entry);
        return;
      }
      case 'tried-before':
      case 'hook-finished':
        this.#endProgram(entry, entry);
        return;
      case 'findings':
        if (attempt) attempt.findings = entry.findings;
        return;
      case 'noted':
        if (attempt) attempt.notes = entry.notes;
        return;
      case 'reviewed':
        if (attempt) attempt.review = { accepted: entry.accepted, said: entry.reason };
        return;
      default:
        return this.#recordRunEvent(entry, worker);
    }
  }

  #startAttempt({ seq, at, task, attempt: number, mending }: Entry<'attempt-started'>, worker: number): void {
    const attempt: Attempt = {
      seq,
      worker,
      task,
      number,
      fixing: mending ?? null,
      startedAt: at,
      endedAt: null,
      spent: INITIAL_STATE.spent,
      programs: [],
      checks: [],
      challenge: null,
      findings: [],
      notes: [],
      review: null,
      outcome: null,
      parked: null,
      headline: null,
      testsAdded: null,
    };
    this.attempts.push(attempt);
    this.#attemptByWorker.set(worker, attempt);
    if (task) this.#lastAttemptByTask.set(task.id, attempt);
  }

  #recordOutcome(entry: OutcomeEntry, inProgress: Attempt | null): void {
    if (entry.type === 'iterated') this.commits.push(...entry.commits);
    // A task that is parked after a rejection has no attempt in progress.
    const attempt = entry.type === 'parked' ? this.#lastAttemptByTask.get(entry.task.id) : inProgress;
    if (!attempt || attempt.outcome?.type === 'landed') return;
    attempt.headline = headlineOf(entry, this.state);
    if (entry.type === 'parked') attempt.parked = entry;
    if (entry.type === 'landed') attempt.testsAdded = this.#countTestsAdded(entry);
    if (attempt !== inProgress) return;
    attempt.outcome = entry;
    attempt.endedAt = entry.at;
    this.#attemptByWorker.delete(attempt.worker);
    this.#endProgram(entry, null);
  }

  #countTestsAdded(entry: Entry<'landed'>): number | null {
    const [before, after] = [workOf(this.state, entry)?.testsBefore ?? null, testCountOf(this.state)];
    return before === null || after === null ? null : after - before;
  }

  #startProgram(start: ProgramStart, attempt: Attempt | null): void {
    this.#endProgram(start, null);
    const examined = examOf(this.state.exams, start)?.spec ?? null;
    const program = { start, end: null, endedAt: null, attempt, examined };
    this.programs.push(program);
    attempt?.programs.push(program);
    this.#running.set(runnerOf(start), program);
  }

  /** Ends the program that the entry's worker is running, if there is one, and returns it. */
  #endProgram(entry: JournalEntry, end: ProgramEnd | null): Program | undefined {
    const program = this.#running.get(runnerOf(entry));
    if (!program) return undefined;
    this.#running.delete(runnerOf(entry));
    program.end = end;
    program.endedAt = entry.at;
    return program;
  }

  #recordRunEvent(entry: JournalEntry, worker: number): void {
    if (entry.type === 'waiting') this.waits.push({ worker, from: entry.at, to: entry.until, why: entry.why });
    if (entry.type === 'committed') this.commits.push(entry.commit);
    if (entry.type === 'notice' && entry.level === 'warning') this.warnings.add(entry.text);
    if (entry.type === 'replanned') {
      for (const change of ['added', 'changed', 'removed'] as const)
        for (const task of entry[change]) this.planChanges.push({ ...task, change, during: entry.during });
    }
  }

  #countIdleTime(until: number): void {
    const { waiting, isPaused, stop, lastEventAt } = this.state;
    if (stop || !(waiting || isPaused)) return;
    if ([...this.#running.keys()].every((runner) => runner === 'hook')) this.idleMs += until - lastEventAt;
  }
}

function runnerOf({ type, worker }: JournalEntry): JournalEntry['worker'] | 'hook' {
  return type === 'hook-started' || type === 'hook-finished' ? 'hook' : worker;
}
