import { setTimeout as sleep } from 'node:timers/promises';
import type { CwdAndEnv } from '../../config/session.ts';
import { projectForRun, type StoredRun } from '../../journal/find-runs.ts';
import { JournalCursor, withoutReplaced } from '../../journal/reader.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { type PlanListing, planListing, planStamp, type RunListing, runListings } from './listings.ts';

const POLL_MS = 40;
const LIST_RUNS_MS = 500;
const LARGEST_BATCH = 1000;

export type Update =
  | { kind: 'entries'; data: JournalEntry[] }
  | { kind: 'plan'; data: PlanListing }
  | { kind: 'runs'; data: RunListing[] };

interface WatchOptions {
  run: StoredRun | null;
  after: number;
  /** Leaves out the activity that later entries have replaced. */
  isTerse: boolean;
  signal: AbortSignal;
}

/**
 * A run's entries after the sequence number `after`, the plan and the list of runs, and then every change to them
 * until the signal aborts. The first list of runs comes once the rest has caught up.
 */
export async function* watch(where: CwdAndEnv, { run, after, isTerse, signal }: WatchOptions): AsyncGenerator<Update> {
  const project = projectForRun(where, run);
  const cursor = run && new JournalCursor(run.journal);
  const [isNewStamp, isNewPlan, isNewList] = [changeDetector(), changeDetector(), changeDetector()];
  let runs: RunListing[] = [];
  let listedAt = Number.NEGATIVE_INFINITY;
  while (!signal.aborted) {
    // The runs are listed before the journal is read and sent after it, so a run that just ended never looks cut off.
    const isDue = performance.now() - listedAt >= LIST_RUNS_MS;
    if (isDue) [runs, listedAt] = [runListings(where, runs), performance.now()];
    const entries = cursor?.entries(isTerse ? withoutReplaced : undefined) ?? [];
    for (const data of batches(entries, after)) yield { kind: 'entries', data };
    const plan = isNewStamp(planStamp(project, where)) && planListing(project);
    if (plan && isNewPlan(plan)) yield { kind: 'plan', data: plan };
    if (isDue && isNewList(runs)) yield { kind: 'runs', data: runs };
    await sleep(POLL_MS);
  }
}

function* batches(entries: Iterable<JournalEntry>, after: number): Generator<JournalEntry[]> {
  const batch: JournalEntry[] = [];
  for (const entry of entries) if (entry.seq > after && batch.push(entry) === LARGEST_BATCH) yield batch.splice(0);
  if (batch.length > 0) yield batch;
}

/** The function that it returns says whether a value differs from the one that it was last given. */
function changeDetector(): (value: unknown) => boolean {
  let last: string | undefined;
  return (value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}
