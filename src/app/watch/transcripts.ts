import type { Passage } from '../../engines/passage.ts';
import { passagesOf } from '../../engines/transcript.ts';
import { LogCursor } from '../../journal/log-cursor.ts';
import type { JournalEntry, TaskRef } from '../../kernel/events.ts';
import { INITIAL_STATE, reduce, workOf } from '../../kernel/state.ts';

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
}

export type Excerpt = { source: LoggedProgram } & (Passage | { kind: 'heading' | 'outcome'; text: string });

interface OpenLog {
  source: LoggedProgram;
  cursor: LogCursor;
  hasHeading: boolean;
  lastMessage?: string;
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
    const started = programIn(entry);
    if (!started) return;
    yield* this.#close(key, null);
    const work = workOf(this.#state, entry);
    const { task = null, attempt = null } = work?.inProgress ? work : {};
    const source = {
      at: entry.at,
      worker: entry.worker,
      task,
      attempt,
      isIteration: !!this.#state.header?.free,
      ...started,
    };
    const log = { source, cursor: new LogCursor(started.log), hasHeading: false };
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
    const { source, cursor } = log;
    if (!this.#isWanted(source)) return;
    if (!log.hasHeading) yield { source, kind: 'heading', text: source.name };
    log.hasHeading = true;
    for (const line of cursor.lines(isLast)) {
      const passages: Passage[] = source.kind === 'agent' ? passagesOf(line) : [{ kind: 'output', text: line }];
      for (const passage of passages) {
        // An engine's final result repeats its last message.
        if (passage.kind !== 'message' || passage.text !== log.lastMessage) yield { source, ...passage };
        if (passage.kind === 'message') log.lastMessage = passage.text;
      }
    }
  }
}

function programIn(
  entry: JournalEntry,
): (Pick<LoggedProgram, 'kind' | 'name'> & Partial<LoggedProgram> & { log: string }) | null {
  switch (entry.type) {
    case 'agent-started':
      return { kind: 'agent', name: `${entry.role} by ${entry.agent}`, log: entry.log };
    case 'check-started':
      return { kind: 'check', name: `check ${entry.name}`, log: entry.log };
    case 'hook-started':
      return {
        kind: 'hook',
        name: `${entry.point} hook ${entry.name}`,
        log: entry.log,
        task: entry.task,
        attempt: null,
      };
    default:
      return null;
  }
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
