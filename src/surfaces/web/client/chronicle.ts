import type { Entry, JournalEntry, TaskRef } from '../../../kernel/events.ts';
import {
  INITIAL_STATE,
  isOutcome,
  type OutcomeEntry,
  plus,
  type RunState,
  reduce,
  type Spending,
} from '../../../kernel/state.ts';
import { type Headline, headlineOf } from './headlines.ts';

const HEADLINES_KEPT = 60;

/** One call of an engine, or one run of a check or hook. */
export interface Program {
  seq: number;
  kind: 'agent' | 'check' | 'hook';
  name: string;
  ending: Entry<'agent-finished' | 'check-finished' | 'tried-before' | 'hook-finished'> | null;
}

export interface Attempt {
  seq: number;
  worker: number;
  /** `null` for a pass of `plan`, or an iteration. */
  task: TaskRef | null;
  number: number;
  name: string;
  from: number;
  spent: Spending;
  programs: Program[];
  remarks: Entry<'reviewed' | 'findings'>[];
  outcome: OutcomeEntry | null;
}

export function attemptName(task: TaskRef | null, number: number, { header }: RunState): string {
  return `${task ? 'Attempt' : header?.free ? 'Iteration' : 'Pass'} ${number}`;
}

/** A run's state by the kernel's reducer, and the past that the state does not keep. An entry costs the same late as early. */
export class Chronicle {
  state = INITIAL_STATE;
  readonly attempts: Attempt[] = [];
  readonly waits: { worker: number; from: number; to: number; why: string }[] = [];
  /** Newest first. */
  headlines: Headline[] = [];
  readonly #latest = new Map<number, Attempt>();

  hear(entry: JournalEntry): void {
    this.state = reduce(this.state, entry);
    const headline = headlineOf(entry);
    if (headline) this.headlines = [headline, ...this.headlines.slice(0, HEADLINES_KEPT - 1)];
    const worker = entry.worker ?? 1;
    if (entry.type === 'waiting') this.waits.push({ worker, from: entry.at, to: entry.until, why: entry.why });
    else if (entry.type === 'attempt-started') this.#begin(entry, worker);
    else this.#follow(entry, this.#latest.get(worker));
  }

  #begin({ seq, task, attempt: number, at }: Entry<'attempt-started'>, worker: number): void {
    const { spent } = INITIAL_STATE;
    const name = attemptName(task, number, this.state);
    const attempt = { seq, worker, task, number, name, from: at, spent, programs: [], remarks: [], outcome: null };
    this.attempts.push(attempt);
    this.#latest.set(worker, attempt);
  }

  #follow(entry: JournalEntry, attempt: Attempt | undefined): void {
    // A task is parked after its last attempt was rejected.
    if (attempt && entry.type === 'parked' && attempt.task?.id === entry.task.id) attempt.outcome = entry;
    if (!attempt || attempt.outcome) return;
    const start = (kind: Program['kind'], name: string) =>
      void attempt.programs.push({ seq: entry.seq, kind, name, ending: null });
    const end = (kind: Program['kind'], ending: Program['ending']) => {
      const program = attempt.programs.findLast((one) => one.kind === kind);
      if (program) program.ending ??= ending;
    };
    switch (entry.type) {
      case 'agent-started':
        return start('agent', `${entry.role} by ${entry.agent}`);
      case 'check-started':
        return start('check', entry.name);
      case 'hook-started':
        return start('hook', entry.name);
      case 'agent-finished':
        attempt.spent = plus(attempt.spent, entry.usage);
        return end('agent', entry);
      case 'check-finished':
      case 'tried-before':
        return end('check', entry);
      case 'hook-finished':
        return end('hook', entry);
      case 'reviewed':
      case 'findings':
        return void attempt.remarks.push(entry);
      default:
        if (isOutcome(entry)) attempt.outcome = entry;
    }
  }
}
