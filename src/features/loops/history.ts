import { setTimeout as sleep } from 'node:timers/promises';
import { patchBetween } from '../../git/diffs.ts';
import { isAncestor, mergeBase } from '../../git/history.ts';
import { followRun } from '../../journal/follow.ts';
import type { Loop } from '../../journal/loop-record.ts';
import { readHeader, readJournal } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import type { Loops } from './state.ts';
import { loopProcess, summarizeLoop } from './state.ts';

const POLL_MS = 250;

interface LoopEvent {
  at: number;
  what: string;
  task: string | null;
  text: string;
}

/** The journal entries of all the loop's runs, in batches. When following, they go on for as long as the loop runs. */
export async function* loopEntries(loops: Loops, loop: Loop, follows: boolean): AsyncGenerator<Iterable<JournalEntry>> {
  const seen = new Set<string>();
  for (;;) {
    const shouldContinue = follows && loopProcess(loops, loops.find(loop.id)) !== null;
    // A run whose journal is still empty is picked up by the next poll.
    for (const run of listRuns(loops.folderOf(loop))) {
      if (seen.has(run.id) || !readHeader(run.journal)) continue;
      seen.add(run.id);
      yield* followRun(run, follows);
    }
    if (!shouldContinue) return;
    await sleep(POLL_MS);
  }
}

export function loopHistory(loops: Loops, loop: Loop): LoopEvent[] {
  const events: LoopEvent[] = loop.events.map((event) => ({ ...event, task: null }));
  for (const entry of listRuns(loops.folderOf(loop)).flatMap(({ journal }) => readJournal(journal))) {
    const found = eventFor(entry);
    if (found) events.push({ at: entry.at, what: entry.type, task: null, ...found });
  }
  return events.sort((one, other) => one.at - other.at);
}

function eventFor(entry: JournalEntry): (Partial<LoopEvent> & { text: string }) | null {
  switch (entry.type) {
    case 'run-started':
      return { what: 'started', text: entry.header.agents.join(', ') };
    case 'landed':
      return { task: entry.task.id, text: `${entry.commit.slice(0, 7)} ${entry.task.title}` };
    case 'rejected':
    case 'parked':
      return { task: entry.task?.id ?? null, text: entry.reason };
    case 'run-ended':
      return { what: 'ended', text: entry.stop.message };
    default:
      return null;
  }
}

/** What the loop has committed. */
export async function loopDiff(loops: Loops, loop: Loop, asSummary: boolean): Promise<string> {
  const { git } = loops;
  const { tip } = await summarizeLoop(loops, loop);
  // If the user has rebased the loop's branch, the diff starts where it now forks from HEAD.
  const forkPoint = (await mergeBase(git, 'HEAD', tip)) ?? loop.base;
  const isRebased = forkPoint !== tip && !(await isAncestor(git, forkPoint, loop.base));
  return patchBetween(git, isRebased ? forkPoint : loop.base, tip, { asSummary });
}
