import { setTimeout as sleep } from 'node:timers/promises';
import type { CwdAndEnv } from '../../config/session.ts';
import { jsonWith } from '../../formats/json.ts';
import { projectForRun, type StoredRun } from '../../journal/find-runs.ts';
import { JournalCursor } from '../../journal/reader.ts';
import { inert } from '../../system/inert.ts';
import { planListing, planStamp, runListings } from './listings.ts';

const POLL_MS = 200;

/**
 * Server-sent events: a run's entries after the sequence number `after`, the plan and the list of runs, and then every
 * change to them until the signal aborts. The first list of runs comes once the rest has caught up.
 */
export async function* watch(
  where: CwdAndEnv,
  { run, after, signal }: { run: StoredRun | null; after: number; signal: AbortSignal },
): AsyncGenerator<string> {
  const project = projectForRun(where, run);
  const cursor = run && new JournalCursor(run.journal);
  const [isNewStamp, isNewPlan, isNewList] = [changeDetector(), changeDetector(), changeDetector()];
  while (!signal.aborted) {
    // The runs are listed before the journal is read and sent after it, so a run that just ended never looks cut off.
    const runs = runListings(where);
    const entries = [...(cursor?.entries() ?? [])].filter(({ seq }) => seq > after);
    if (entries.length > 0)
      yield entries.map((entry) => `id: ${Number(entry.seq)}\ndata: ${asJson(entry)}\n\n`).join('');
    const plan = isNewStamp(planStamp(project, where)) && planListing(project);
    if (plan && isNewPlan(plan)) yield `event: plan\ndata: ${asJson(plan)}\n\n`;
    if (isNewList(runs)) yield `event: runs\ndata: ${asJson(runs)}\n\n`;
    await sleep(POLL_MS);
  }
}

/** Without colour codes, or marks that would reorder the text around them. */
export function asJson(data: unknown): string {
  return jsonWith(inert, data);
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
