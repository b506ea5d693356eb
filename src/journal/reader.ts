import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../documents/json.ts';
import type { JournalEntry, RunHeader } from '../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { LineCursor } from './line-cursor.ts';

const POLL_MS = 200;

/** A place in a journal. Torn lines, and lines written twice after a full disk, are passed over. */
export class JournalCursor {
  readonly #lines: LineCursor;
  #seq = 0;
  hasEnded = false;

  constructor(file: string) {
    this.#lines = new LineCursor(file);
  }

  *entries(): Generator<JournalEntry> {
    for (const line of this.#lines.lines()) {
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

export function readJournal(file: string): JournalEntry[] {
  return [...new JournalCursor(file).entries()];
}

/** Reads one line, however long the journal is. */
export function readHeader(file: string): (RunHeader & { startedAt: number }) | null {
  const [first] = new JournalCursor(file).entries();
  return first?.type === 'run-started' ? { ...first.header, startedAt: first.at } : null;
}

export function replay(file: string): RunState {
  let state = INITIAL_STATE;
  for (const entry of new JournalCursor(file).entries()) state = reduce(state, entry);
  return state;
}
