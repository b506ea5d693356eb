import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../formats/json.ts';
import type { JournalEntry, RunHeader } from '../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { LineCursor } from './line-cursor.ts';

const POLL_MS = 200;
const LIVE_TYPE = /"type":"(?:activity|usage)"/;
const WORKER = /"worker":\d+/;

/** Chooses among a journal's lines before they are parsed, which is most of the cost of reading one. */
type Sieve = (lines: Iterable<string>) => Iterable<string>;

/** A place in a journal. Torn lines, and lines written twice after a full disk, are passed over. */
export class JournalCursor {
  readonly #lines: LineCursor;
  #seq = 0;
  hasEnded = false;

  constructor(file: string) {
    this.#lines = new LineCursor(file);
  }

  *entries(sieve: Sieve = (lines) => lines): Generator<JournalEntry> {
    for (const line of sieve(this.#lines.lines())) {
      const entry = parseJson(line) as JournalEntry | undefined;
      if (!entry || !(entry.seq > this.#seq)) continue;
      this.#seq = entry.seq;
      this.hasEnded ||= entry.type === 'run-ended';
      yield entry;
    }
  }
}

/**
 * Gives the entries so far and then, at each look, the new ones, which may be none. It ends with the run, or once
 * `goesOn` is false. Each batch is read from the file as it is used, so use it up before asking for the next.
 */
export async function* followJournal(file: string, goesOn: () => boolean): AsyncGenerator<Iterable<JournalEntry>> {
  const cursor = new JournalCursor(file);
  for (;;) {
    // Asked first, so that the last words of a run that dies now are still read.
    const isLast = !goesOn();
    yield cursor.entries();
    if (isLast || cursor.hasEnded) return;
    await sleep(POLL_MS);
  }
}

/** Without the activity and usage that later entries have replaced. */
export function readJournal(file: string): JournalEntry[] {
  return [...new JournalCursor(file).entries(withoutReplaced)];
}

/** The entries that have this text in their JSON. */
export function entriesWith(file: string, text: string): JournalEntry[] {
  function* having(lines: Iterable<string>) {
    for (const line of lines) if (line.includes(text)) yield line;
  }
  return [...new JournalCursor(file).entries(having)];
}

/** Reads one line, however long the journal is. */
export function readHeader(file: string): (RunHeader & { startedAt: number }) | null {
  const [first] = new JournalCursor(file).entries();
  return first?.type === 'run-started' ? { ...first.header, startedAt: first.at } : null;
}

export function replay(file: string): RunState {
  return readJournal(file).reduce(reduce, INITIAL_STATE);
}

/** Most of a journal says what agents are doing. Of a stretch of that, each worker's last word gives the same state. */
export function* withoutReplaced(lines: Iterable<string>): Generator<string> {
  const latest = new Map<string, string>();
  for (const line of lines) {
    const type = LIVE_TYPE.exec(line)?.[0];
    if (type) {
      const worker = WORKER.exec(line)?.[0];
      const key = worker ? type + worker : type;
      // So that the lines stay in order.
      latest.delete(key);
      latest.set(key, line);
      continue;
    }
    yield* latest.values();
    latest.clear();
    yield line;
  }
  yield* latest.values();
}
