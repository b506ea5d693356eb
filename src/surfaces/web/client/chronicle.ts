import { attemptName } from '../../../formats/phrasing.ts';
import { type Headline, headlineOf } from '../../../journal/headlines.ts';
import type { Entry, JournalEntry, TaskRef } from '../../../kernel/events.ts';
import { INITIAL_STATE, isOutcome, type OutcomeEntry, plus, reduce, type Spending } from '../../../kernel/state.ts';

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
  outcome: (OutcomeEntry & { headline: Headline | null }) | null;
}

export type News = Headline & Pick<JournalEntry, 'seq' | 'at'>;

export function attemptTitle(...of: Parameters<typeof attemptName>): string {
  return attemptName(...of).replace(/^./, (first) => first.toUpperCase());
}

/** A run's state by the kernel's reducer, and the past that the state does not keep. An entry costs the same late as early. */
export class Chronicle {
  state = INITIAL_STATE;
  readonly attempts: Attempt[] = [];
  readonly waits: { worker: number; from: number; to: number; why: string }[] = [];
  /** Newest first. */
  headlines: News[] = [];
  readonly #latest = new Map<number, Attempt>();

  hear(entry: JournalEntry): void {
    this.state = reduce(this.state, entry);
    const headline = headlineOf(entry, this.state);
    const { seq, at } = entry;
    if (headline) this.headlines = [{ ...headline, seq, at }, ...this.headlines.slice(0, HEADLINES_KEPT - 1)];
    const worker = entry.worker ?? 1;
    if (entry.type === 'waiting') this.waits.push({ worker, from: entry.at, to: entry.until, why: entry.why });
    else if (entry.type === 'attempt-started') this.#begin(entry, worker);
    else this.#follow(entry, headline, this.#latest.get(worker));
  }

  #begin({ seq, task, attempt: number, at }: Entry<'attempt-started'>, worker: number): void {
    const { spent } = INITIAL_STATE;
    const name = attemptTitle({ task, attempt: number }, this.state);
    const attempt = { seq, worker, task, number, name, from: at, spent, programs: [], remarks: [], outcome: null };
    this.attempts.push(attempt);
    this.#latest.set(worker, attempt);
  }

  #follow(entry: JournalEntry, headline: Headline | null, attempt: Attempt | undefined): void {
    // A task is parked after its last attempt was rejected.
    if (attempt && entry.type === 'parked' && attempt.task?.id === entry.task.id)
      attempt.outcome = { ...entry, headline };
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
        if (isOutcome(entry)) attempt.outcome = { ...entry, headline };
    }
  }
}
