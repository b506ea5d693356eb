import type { Passage } from '../../engines/passage.ts';
import { passagesOf } from '../../engines/transcript.ts';
import type { JournalEntry, TaskRef } from '../../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce, workOf } from '../../kernel/state.ts';
import { LogCursor } from './log-cursor.ts';

/** One run of an engine, a check or a hook. */
export interface LoggedProgram {
  kind: 'agent' | 'check' | 'hook';
  name: string;
  at: number;
  worker: number | undefined;
  task: TaskRef | null;
  /** The attempt at the task, or the pass of `plan`. */
  attempt: number | null;
  isIteration: boolean;
  log: string;
}

export type Excerpt = { source: LoggedProgram } & (Passage | { kind: 'heading' | 'outcome'; text: string });

/** An entry that starts a program. */
type Start = Extract<JournalEntry, { log: string }>;

interface OpenLog {
  source: LoggedProgram;
  read: LogReader;
  hasHeading: boolean;
}

/** Gives what a program has written since the last call. With `isLast`, a line that lacks its end is given too. */
export type LogReader = (isLast: boolean) => Iterable<Passage>;

export function logReader(entry: Start): LogReader {
  const cursor = new LogCursor(entry.log);
  let lastMessage: string | undefined;
  return function* (isLast) {
    for (const line of cursor.lines(isLast)) {
      const passages: Passage[] = entry.type === 'agent-started' ? passagesOf(line) : [{ kind: 'output', text: line }];
      for (const passage of passages) {
        // An engine's final result repeats its last message.
        if (passage.kind !== 'message' || passage.text !== lastMessage) yield passage;
        if (passage.kind === 'message') lastMessage = passage.text;
      }
    }
  };
}

/** Turns a journal's entries into the text of the logs that they name. It holds no more than a line of each. */
export class Transcripts {
  readonly #isWanted: (source: LoggedProgram) => boolean;
  readonly #open = new Map<string, OpenLog>();
  #state = INITIAL_STATE;

  constructor(isWanted: (source: LoggedProgram) => boolean) {
    this.#isWanted = isWanted;
  }

  *take(entry: JournalEntry): Generator<Excerpt> {
    this.#state = reduce(this.#state, entry);
    // A worker runs one program at a time, and so do the hooks.
    const key = entry.type.startsWith('hook-') ? 'hook' : String(entry.worker);
    const outcome = outcomeIn(entry);
    if (outcome !== null) yield* this.#close(key, outcome);
    if (!('log' in entry)) return;
    yield* this.#close(key, null);
    const log = { source: programIn(entry, this.#state), read: logReader(entry), hasHeading: false };
    this.#open.set(key, log);
    yield* this.#read(log, false);
  }

  /** What the programs that are running have written since the last look. */
  *news({ isLast = false } = {}): Generator<Excerpt> {
    for (const log of this.#open.values()) yield* this.#read(log, isLast);
  }

  *#close(key: string, outcome: string | null): Generator<Excerpt> {
    const log = this.#open.get(key);
    this.#open.delete(key);
    if (!log || !this.#isWanted(log.source)) return;
    yield* this.#read(log, true);
    if (outcome) yield { source: log.source, kind: 'outcome', text: outcome };
  }

  *#read(log: OpenLog, isLast: boolean): Generator<Excerpt> {
    const { source, read } = log;
    if (!this.#isWanted(source)) return;
    if (!log.hasHeading) yield { source, kind: 'heading', text: source.name };
    log.hasHeading = true;
    for (const passage of read(isLast)) yield { source, ...passage };
  }
}

function programIn(entry: Start, state: RunState): LoggedProgram {
  const work = workOf(state, entry);
  const { task = null, attempt = null } = work?.inProgress ? work : {};
  const facts = {
    at: entry.at,
    worker: entry.worker,
    task,
    attempt,
    isIteration: !!state.header?.free,
    log: entry.log,
  };
  if (entry.type === 'agent-started') return { ...facts, kind: 'agent', name: `${entry.role} by ${entry.agent}` };
  if (entry.type === 'check-started') return { ...facts, kind: 'check', name: `check ${entry.name}` };
  return { ...facts, kind: 'hook', name: `${entry.point} hook ${entry.name}`, task: entry.task, attempt: null };
}

/** Empty where the program ended with nothing more to say, and `null` where none ended. */
function outcomeIn(entry: JournalEntry): string | null {
  switch (entry.type) {
    case 'agent-finished':
      return entry.failure ? `${entry.failure.kind}: ${entry.failure.message}` : '';
    case 'check-finished':
      return entry.status;
    case 'tried-before':
      return entry.failed ? 'failed before the work, as it should' : 'passed before the work, so it proves nothing';
    case 'hook-finished':
      return entry.failure ?? 'passed';
    default:
      return null;
  }
}
