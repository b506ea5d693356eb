import { lstatSync, realpathSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Passage } from '../../engines/passage.ts';
import { UserError } from '../../errors.ts';
import type { RunFolder } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { oneAtATime } from '../../kernel/one-at-a-time.ts';
import { entryAt } from './records.ts';
import { type Excerpt, Transcripts } from './transcripts.ts';

const LOGS_KEPT = 4;
const PAGE_PASSAGES = 200;
const PAGE_CHARS = 100_000;
/** A longer passage is dealt out in pieces, so that no page is heavy and nothing is left out. */
const PIECE = /[^]{1,4000}(?:\n|$)|[^]{1,4000}/gu;
const BREATHE_EVERY_MS = 15;

interface LogQuery {
  /** The entry that started the engine, check or hook. */
  seq: number;
  /** From 0. The last one by default. */
  page?: number;
  /** Keeps only the passages with this text, in any letter case. */
  find?: string;
  /** The program has ended, so a last line without an end is whole. */
  hasEnded: boolean;
}

export interface LogPage {
  passages: Passage[];
  page: number;
  pages: number;
}

/** Logs of any size, a page at a time. Those read last stay open, so that following one costs only what is new. */
export class LogPages {
  readonly #open = new Map<string, OpenLog>();

  async read(run: RunFolder, { seq, page, find, hasEnded }: LogQuery): Promise<LogPage> {
    const key = `${run.id}/${seq}`;
    const log = this.#open.get(key) ?? new OpenLog(run, entryAt(run, seq));
    this.#open.delete(key);
    this.#open.set(key, log);
    for (const old of [...this.#open.keys()].slice(0, -LOGS_KEPT)) this.#open.delete(old);
    const all = await log.passages(hasEnded);
    const sought = find?.toLowerCase();
    return pageOf(sought ? all.filter(({ text }) => text.toLowerCase().includes(sought)) : all, page);
  }
}

class OpenLog {
  readonly #run: RunFolder;
  readonly #entry: JournalEntry & { log: string };
  readonly #transcripts = new Transcripts(() => true);
  readonly #passages: Passage[] = [];
  #stage: 'unread' | 'growing' | 'whole' = 'unread';
  readonly #inTurn = oneAtATime();

  constructor(run: RunFolder, entry: JournalEntry) {
    if (!('log' in entry))
      throw new UserError(`Event ${entry.seq} has no log.`, 'Name an event that starts a program.');
    this.#run = run;
    this.#entry = entry;
  }

  async passages(hasEnded: boolean): Promise<Passage[]> {
    await this.#inTurn(() => this.#catchUp(hasEnded));
    return this.#passages;
  }

  async #catchUp(hasEnded: boolean): Promise<void> {
    if (this.#stage === 'whole') return;
    requireInside(this.#run, this.#entry.log);
    if (this.#stage === 'unread') await this.#keep(this.#transcripts.take(this.#entry));
    await this.#keep(this.#transcripts.news({ isLast: hasEnded }));
    this.#stage = hasEnded ? 'whole' : 'growing';
  }

  async #keep(excerpts: Iterable<Excerpt>): Promise<void> {
    let restedAt = performance.now();
    for (const { kind, text } of excerpts) {
      if (kind === 'heading' || kind === 'outcome') continue;
      for (const piece of text.match(PIECE) ?? ['']) this.#passages.push({ kind, text: piece });
      if (performance.now() - restedAt < BREATHE_EVERY_MS) continue;
      await breathe();
      restedAt = performance.now();
    }
  }
}

/** An unconfined agent can write to the run's folder, so neither the journal's word nor a link is trusted. */
function requireInside(run: RunFolder, log: string): void {
  const isInside = (realpathSync.native(dirname(log)) + sep).startsWith(realpathSync.native(run.path) + sep);
  if (isInside && lstatSync(log, { throwIfNoEntry: false })?.isFile() !== false) return;
  throw new UserError("That log is not a file in the run's folder.", 'Only those are shown.');
}

function pageOf(passages: readonly Passage[], wanted = Number.POSITIVE_INFINITY): LogPage {
  const starts = [0];
  let [count, chars] = [0, 0];
  for (const [at, { text }] of passages.entries()) {
    if (count === PAGE_PASSAGES || chars > PAGE_CHARS) {
      starts.push(at);
      [count, chars] = [0, 0];
    }
    count++;
    chars += text.length;
  }
  const page = Math.min(wanted, starts.length - 1);
  return { passages: passages.slice(starts[page], starts[page + 1]), page, pages: starts.length };
}
