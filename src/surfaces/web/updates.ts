import { setTimeout as sleep } from 'node:timers/promises';
import type { CwdAndEnv } from '../../config/session.ts';
import { jsonWith } from '../../formats/json.ts';
import { projectForRun, type StoredRun } from '../../journal/find-runs.ts';
import { JournalCursor } from '../../journal/reader.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { inert } from '../../system/inert.ts';
import { planListing, planStamp, runListings, specsStamp } from './listings.ts';

const POLL_MS = 200;
const POLLS_PER_SIGN_OF_LIFE = 10;

interface WatchOptions {
  run: StoredRun | null;
  after: number;
  /** Sends all new entries as one message. A browser takes seconds over a long journal with a message for each. */
  inBatches: boolean;
  signal: AbortSignal;
}

/**
 * Server-sent events: a run's entries after the sequence number `after`, the plan, a stamp of the specs and the list of
 * runs, and then every change to them until the signal aborts. The first list of runs comes once the rest has caught up.
 */
export async function* watch(
  where: CwdAndEnv,
  { run, after, inBatches, signal }: WatchOptions,
): AsyncGenerator<string> {
  const [project, here] = [projectForRun(where, run), projectForRun(where, null)];
  const cursor = run && new JournalCursor(run.journal);
  const [isNewStamp, isNewPlan, isNewList] = [changeDetector(), changeDetector(), changeDetector()];
  const isNewSpecsStamp = changeDetector();
  for (let polls = 1; !signal.aborted; polls++) {
    // The runs are listed before the journal is read and sent after it, so a run that just ended never looks cut off.
    const runs = runListings(where);
    const entries = [...(cursor?.entries() ?? [])].filter(({ seq }) => seq > after);
    const last = entries.at(-1);
    if (last) yield inBatches ? message(last, entries) : entries.map((entry) => message(entry, entry)).join('');
    const plan = isNewStamp(planStamp(project, where)) && (await planListing(project, where));
    if (plan && isNewPlan(plan)) yield `event: plan\ndata: ${asJson(plan)}\n\n`;
    // A loop's work is merged, accepted and dropped in the user's checkout.
    const specs = specsStamp(project) + (here.root === project.root ? '' : specsStamp(here));
    if (isNewSpecsStamp(specs)) yield `event: specs\ndata: ${asJson(specs)}\n\n`;
    if (isNewList(runs)) yield `event: runs\ndata: ${asJson(runs)}\n\n`;
    // A server that is suspended keeps its connections open, so only its silence shows it.
    if (polls % POLLS_PER_SIGN_OF_LIFE === 0) yield 'event: alive\ndata: true\n\n';
    await sleep(POLL_MS);
  }
}

/** The id is what a client sends back to go on after a dropped connection. */
function message({ seq }: JournalEntry, data: unknown): string {
  return `id: ${Number(seq)}\ndata: ${asJson(data)}\n\n`;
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
