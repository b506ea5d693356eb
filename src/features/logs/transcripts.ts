import type { Passage } from '../../engines/passage.ts';
import { passagesOf } from '../../engines/transcript.ts';
import { type Program, type ProgramStart, RunHistory } from '../../journal/history.ts';
import { LineCursor } from '../../journal/line-cursor.ts';
import type { JournalEntry, TaskRef } from '../../kernel/events.ts';
import { type Overflow, readOverflow } from '../../system/output/overflow.ts';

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

interface OpenLog {
  source: LoggedProgram;
  read: LogReader;
  hasHeading: boolean;
}

/** Gives what a program has written since the last call. With `isLast`, a line that lacks its end is given too. */
type LogReader = (isLast: boolean) => Iterable<Passage>;

export function logReader(entry: ProgramStart): LogReader {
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

/** Turns a journal's entries into the text of the logs that they name. It holds no more than a line of each log. */
export class Transcripts {
  readonly #isWanted: (source: LoggedProgram) => boolean;
  readonly #history = new RunHistory();
  readonly #open = new Map<Program, OpenLog>();

  constructor(isWanted: (source: LoggedProgram) => boolean) {
    this.#isWanted = isWanted;
  }

  /** The rest of any log that this entry ends, and the start of any that it begins. */
  *add(entry: JournalEntry): Generator<Excerpt> {
    this.#history.add(entry);
    for (const [program, log] of this.#open) {
      if (program.endedAt === null) continue;
      this.#open.delete(program);
      yield* this.#finish(log, outcomeOf(program.end));
    }
    const program = this.#history.programs.at(-1);
    if (program?.start !== entry) return;
    const source = sourceOf(program, this.#history.state.header?.free !== undefined);
    const log = { source, read: logReader(program.start), hasHeading: false };
    this.#open.set(program, log);
    yield* this.#read(log, false);
  }

  /** What the running programs have written since the last call. */
  *newOutput({ isLast = false } = {}): Generator<Excerpt> {
    for (const log of this.#open.values()) yield* this.#read(log, isLast);
  }

  *#finish(log: OpenLog, outcome: string | null): Generator<Excerpt> {
    yield* this.#read(log, true);
    if (outcome && this.#isWanted(log.source)) yield { source: log.source, kind: 'outcome', text: outcome };
  }

  *#read(log: OpenLog, isLast: boolean): Generator<Excerpt> {
    const { source, read } = log;
    if (!this.#isWanted(source)) return;
    if (!log.hasHeading) yield { source, kind: 'heading', text: source.name };
    log.hasHeading = true;
    for (const passage of read(isLast)) yield { source, ...passage };
  }
}

function sourceOf({ start, attempt, examined }: Program, isIteration: boolean): LoggedProgram {
  const { at, worker, log } = start;
  const facts = { at, worker, task: attempt?.task ?? null, attempt: attempt?.number ?? null, isIteration, log };
  if (start.type === 'agent-started')
    return { ...facts, kind: 'agent', name: `${start.role}${examined ? ` of ${examined}` : ''} by ${start.agent}` };
  if (start.type === 'check-started') return { ...facts, kind: 'check', name: `check ${start.name}` };
  return { ...facts, kind: 'hook', name: `${start.point} hook ${start.name}`, task: start.task, attempt: null };
}

/** `null` where there is nothing to say, as for an agent that finished normally. */
function outcomeOf(end: Program['end']): string | null {
  switch (end?.type) {
    case 'agent-finished':
      return end.failure && `${end.failure.kind}: ${end.failure.message}`;
    case 'check-finished':
      return end.status;
    case 'challenged':
      return end.why;
    case 'tried-before':
      return end.failed ? 'failed before the work, as it should' : 'passed before the work, so it proves nothing';
    case 'hook-finished':
      return end.failure ?? 'passed';
    case undefined:
      return null;
  }
}

/** A read position in the log of an engine, check or hook, which may still be growing. No line is given twice. */
export class LogCursor {
  readonly #file: string;
  readonly #lines: LineCursor;
  /** The last overflow piece that was read. Once there is one, the log's tail would only repeat the pieces. */
  #piece = 0;

  constructor(file: string) {
    this.#file = file;
    this.#lines = new LineCursor(file);
  }

  /** With `isLast`, a line that lacks its end is given too. */
  *lines(isLast: boolean): Generator<string> {
    const overflow = readOverflow(this.#file);
    if (overflow && (this.#piece > 0 || !overflow.isClosed)) return yield* this.#withOverflow(overflow);
    yield* this.#lines.lines();
    if (isLast && this.#lines.unfinished) yield this.#lines.unfinished;
  }

  *#withOverflow({ headBytes, pieces }: Overflow): Generator<string> {
    yield* this.#lines.lines(headBytes);
    for (const { number, text } of pieces) {
      if (number <= this.#piece) continue;
      if (number > this.#piece + 1) yield '[some output left out]';
      this.#piece = number;
      yield* text.replace(/\n$/, '').split('\n');
    }
  }
}
