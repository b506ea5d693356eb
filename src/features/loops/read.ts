import { setTimeout as sleep } from 'node:timers/promises';
import { patchBetween } from '../../git/diffs.ts';
import { isAncestor, mergeBase } from '../../git/history.ts';
import { followRun } from '../../journal/follow.ts';
import type { Loop } from '../../journal/loop-record.ts';
import { readHeader, readJournal } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import type { Loops } from './survey.ts';
import { loopProcess, survey } from './survey.ts';

const POLL_MS = 250;

interface Happening {
  at: number;
  what: string;
  task: string | null;
  text: string;
}

/** The entries of all its runs, in batches. When following, they go on for as long as the loop runs. */
export async function* loopEntries(loops: Loops, loop: Loop, follows: boolean): AsyncGenerator<Iterable<JournalEntry>> {
  const given = new Set<string>();
  for (;;) {
    const goesOn = follows && loopProcess(loops, loops.find(loop.id)) !== null;
    // A run that has a folder but no first line yet is taken up at the next look.
    for (const run of listRuns(loops.folderOf(loop))) {
      if (given.has(run.id) || !readHeader(run.journal)) continue;
      given.add(run.id);
      yield* followRun(run, follows);
    }
    if (!goesOn) return;
    await sleep(POLL_MS);
  }
}

export function loopHistory(loops: Loops, loop: Loop): Happening[] {
  const happenings: Happening[] = loop.events.map((event) => ({ ...event, task: null }));
  for (const entry of listRuns(loops.folderOf(loop)).flatMap(({ journal }) => readJournal(journal))) {
    const found = happeningIn(entry);
    if (found) happenings.push({ at: entry.at, what: entry.type, task: null, ...found });
  }
  return happenings.sort((one, other) => one.at - other.at);
}

function happeningIn(entry: JournalEntry): (Partial<Happening> & { text: string }) | null {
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
  const { tip } = await survey(loops, loop);
  // A rebase takes the branch off its base.
  const parted = (await mergeBase(git, 'HEAD', tip)) ?? loop.base;
  const isRebased = parted !== tip && !(await isAncestor(git, parted, loop.base));
  return patchBetween(git, isRebased ? parted : loop.base, tip, { asSummary });
}
