import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../formats/json.ts';
import type { JournalEntry, RunHeader } from '../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { LineCursor } from './line-cursor.ts';

const POLL_MS = 200;
const LIVE_TYPE = /"type":"(?:activity|usage)"/;
const WORKER = /"worker":\d+/;

/** Drops lines before they are parsed, since parsing is most of the cost of reading a journal. */
type LineFilter = (lines: Iterable<string>) => Iterable<string>;

/** A read position in a journal. It skips half-written lines, and lines that were written twice after a full disk. */
export class JournalCursor {
  readonly #lines: LineCursor;
  #seq = 0;
  hasEnded = false;

  constructor(file: string) {
    this.#lines = new LineCursor(file);
  }

  *entries(filter: LineFilter = (lines) => lines): Generator<JournalEntry> {
    for (const line of filter(this.#lines.lines())) {
      const entry = parseJson(line) as JournalEntry | undefined;
      if (!entry || !(entry.seq > this.#seq)) continue;
      this.#seq = entry.seq;
      this.hasEnded ||= entry.type === 'run-ended';
      yield entry;
    }
  }
}

/**
 * Yields the entries so far and then, at each poll, the new ones, which may be none. It ends with the run, or once
 * `shouldContinue` is false. Each batch is read from the file as it is used, so use it up before asking for the next.
 */
export async function* followJournal(
  file: string,
  shouldContinue: () => boolean,
): AsyncGenerator<Iterable<JournalEntry>> {
  const cursor = new JournalCursor(file);
  for (;;) {
    // Ask before reading, so that the last entries of a run that dies just now are still read.
    const isLast = !shouldContinue();
    yield cursor.entries();
    if (isLast || cursor.hasEnded) return;
    await sleep(POLL_MS);
  }
}

/** The whole journal, except for the activity and usage entries that later ones have replaced. */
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

/**
 * Most of a journal is activity and usage entries. From each unbroken stretch of those, this keeps only each worker's
 * last of each type, which folds to the same state.
 */
export function* withoutReplaced(lines: Iterable<string>): Generator<string> {
  const latest = new Map<string, string>();
  for (const line of lines) {
    const type = LIVE_TYPE.exec(line)?.[0];
    if (type) {
      const worker = WORKER.exec(line)?.[0];
      const key = worker ? type + worker : type;
      // Deleting first moves the key to the end of the map, which keeps the lines in order.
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
