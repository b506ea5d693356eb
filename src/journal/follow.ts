import { setTimeout as sleep } from 'node:timers/promises';
import type { JournalEntry } from '../kernel/events.ts';
import { isAlive } from '../system/identity.ts';
import { isLive } from './find-runs.ts';
import { JournalCursor, readHeader } from './reader.ts';
import type { RunFolder } from './runs.ts';

const POLL_MS = 200;
const LONGEST_EXIT_MS = 5000;
const EXIT_POLL_MS = 20;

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

/** A run's entries in batches. When following, they go on until the run ends or dies, or the signal aborts. */
export function followRun(run: RunFolder, follows: boolean, signal?: AbortSignal) {
  return followJournal(run.journal, () => follows && !signal?.aborted && isLive(run));
}

/** Waits for an ended run's process to release its checkout. The wait is bounded, since a library's host lives on. */
export async function awaitExit(run: RunFolder, endedAt: number): Promise<void> {
  const header = readHeader(run.journal);
  const giveUpAt = Math.min(endedAt, Date.now()) + LONGEST_EXIT_MS;
  while (header && Date.now() < giveUpAt && isAlive(header.process)) await sleep(EXIT_POLL_MS);
}
