import { appendFileSync } from 'node:fs';
import { jsonWith } from '../formats/json.ts';
import { JOURNAL_VERSION, type Journal, type JournalEntry, type RunEvent } from '../kernel/events.ts';

/** The one writer of a run's journal. */
export class JournalWriter implements Journal {
  readonly #file: string;
  readonly #redact: (text: string) => string;
  readonly #listener: (entry: JournalEntry) => void;
  #seq: number;
  #unwritten = '';

  constructor(file: string, redact: (text: string) => string, listener: (entry: JournalEntry) => void, lastSeq = 0) {
    this.#seq = lastSeq;
    this.#file = file;
    this.#redact = redact;
    this.#listener = listener;
  }

  record(event: RunEvent): void {
    const entry = { v: JOURNAL_VERSION, seq: ++this.#seq, at: Date.now(), ...event };
    const line = jsonWith(this.#redact, entry);
    try {
      appendFileSync(this.#file, `${this.#unwritten}${line}\n`);
      this.#unwritten = '';
    } catch {
      // The disk is full. The line is written along with a later one, after a line break that ends any partial line.
      this.#unwritten = `${this.#unwritten || '\n'}${line}\n`;
    }
    this.#listener(JSON.parse(line));
  }
}
