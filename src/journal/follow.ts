import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive } from '../system/identity.ts';
import { isLive } from './find-runs.ts';
import { followJournal, readHeader } from './reader.ts';
import type { RunFolder } from './runs.ts';

const LONGEST_EXIT_MS = 5000;
const EXIT_POLL_MS = 20;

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
