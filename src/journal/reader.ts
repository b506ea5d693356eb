import { parseJson } from '../formats/json.ts';
import type { JournalEntry, RunHeader } from '../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { LineCursor } from './line-cursor.ts';

/** A read position in a journal. It skips half-written lines, and lines that were written twice after a full disk. */
export class JournalCursor {
  readonly #lines: LineCursor;
  #seq = 0;
  hasEnded = false;

  constructor(file: string) {
    this.#lines = new LineCursor(file);
  }

  /** The new entries. With `text`, only lines that contain it are parsed, which makes searching many runs quick. */
  *entries(text = ''): Generator<JournalEntry> {
    for (const line of this.#lines.lines()) {
      if (!line.includes(text)) continue;
      const entry = parseJson(line) as JournalEntry | undefined;
      if (!entry || !(entry.seq > this.#seq)) continue;
      this.#seq = entry.seq;
      this.hasEnded ||= entry.type === 'run-ended';
      yield entry;
    }
  }
}

/** The whole journal or, with `text`, the entries that have that text in their JSON. */
export function readJournal(file: string, text?: string): JournalEntry[] {
  return [...new JournalCursor(file).entries(text)];
}

/** Reads one line, however long the journal is. */
export function readHeader(file: string): (RunHeader & { startedAt: number }) | null {
  const [first] = new JournalCursor(file).entries();
  return first?.type === 'run-started' ? { ...first.header, startedAt: first.at } : null;
}

export function replay(file: string): RunState {
  return readJournal(file).reduce(reduce, INITIAL_STATE);
}
