import type { Passage } from '../../engines/passage.ts';
import { UserError } from '../../errors.ts';
import { logReader } from '../../features/logs/transcripts.ts';
import { isFileOfRun, type RunFolder } from '../../journal/runs.ts';
import { entryAt } from './queries.ts';

const LOGS_KEPT = 4;
const PAGE_PASSAGES = 200;
const PAGE_CHARS = 100_000;
/** A long passage is split into pieces, so that no page is too large and nothing is left out. */
const PIECE = /[^]{1,4000}(?:\n|$)|[^]{1,4000}/gu;

interface LogQuery {
  /** The entry that started the engine, check or hook. */
  seq: number;
  /** From 0. The last one by default. */
  page?: number;
  /** Keeps only the passages with this text, in any letter case. */
  find?: string;
  /** The program has ended, so a last line without a line break is complete. */
  hasEnded: boolean;
}

export interface LogPage {
  passages: Passage[];
  page: number;
  pages: number;
}

/** Reads what is new, and gives all the passages so far. */
type OpenLog = (hasEnded: boolean) => Passage[];

/** Logs of any size, a page at a time. The last few stay in memory, so that following one reads only what is new. */
export class LogPages {
  readonly #open = new Map<string, OpenLog>();

  read(run: RunFolder, { seq, page, find, hasEnded }: LogQuery): LogPage {
    const key = `${run.id}/${seq}`;
    const log = this.#open.get(key) ?? openLog(run, seq);
    this.#open.delete(key);
    this.#open.set(key, log);
    for (const old of [...this.#open.keys()].slice(0, -LOGS_KEPT)) this.#open.delete(old);
    const all = log(hasEnded);
    const sought = find?.toLowerCase();
    return pageOf(sought ? all.filter(({ text }) => text.toLowerCase().includes(sought)) : all, page);
  }
}

function openLog(run: RunFolder, seq: number): OpenLog {
  const entry = entryAt(run, seq);
  if (!('log' in entry)) throw new UserError(`Event ${seq} has no log.`, 'Name an event that starts a program.');
  const read = logReader(entry);
  const passages: Passage[] = [];
  let isWhole = false;
  return (hasEnded) => {
    if (isWhole) return passages;
    if (!isFileOfRun(run, entry.log))
      throw new UserError("That log is not a file in the run's folder.", 'Only those are shown.');
    for (const { kind, text } of read(hasEnded)) {
      for (const piece of text.match(PIECE) ?? ['']) passages.push({ kind, text: piece });
    }
    isWhole = hasEnded;
    return passages;
  };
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
