import { clip, oneLine } from '../../documents/text.ts';
import type { RunState } from '../../kernel/state.ts';
import { dotted, duration, inert, spending, timeOfDay } from './format.ts';
import { progressText } from './lines.ts';

const LONGEST_TITLE = 28;
const QUIET_MS = 10_000;

/** What is happening now, and how far the run is. */
export function footerLines(state: RunState, now: number, columns: number): [string, string] {
  return [doing(state, now, columns), totals(state, now)];
}

function doing({ work, waiting, activity, lastEventAt }: RunState, now: number, columns: number): string {
  const fit = (text: string, room: number) => clip(oneLine(inert(text)), Math.max(room, 10));
  if (waiting) return fit(`going on in ${duration(Math.max(0, waiting.until - now))} · ${waiting.why}`, columns);
  if (!work?.inProgress) return fit(activity ?? 'working', columns);
  const head = dotted(
    work.task ? `${work.task.id} ${fit(work.task.title, LONGEST_TITLE)}` : `pass ${work.attempt}`,
    work.task && `try ${work.attempt}`,
    duration(now - work.startedAt),
  );
  const quiet = now - lastEventAt >= QUIET_MS ? `quiet ${duration(now - lastEventAt)}` : '';
  return dotted(head, activity && fit(activity, columns - head.length - quiet.length - 6), quiet);
}

function totals(state: RunState, now: number): string {
  const { spent, liveUsage, header, landed, tasks, startedAt, work } = state;
  const soFar = {
    usd: spent.usd + (liveUsage?.costUsd ?? 0),
    tokens: spent.tokens + (liveUsage?.tokens ?? 0),
    calls: spent.calls + (liveUsage ? 1 : 0),
    callsWithoutCost: spent.callsWithoutCost + (liveUsage?.costUsd === null ? 1 : 0),
  };
  const budget = header?.limits.usd ? ` of $${header.limits.usd}` : '';
  const finish = work && landed > 0 ? work.startedAt + ((work.startedAt - startedAt) / landed) * tasks.open : 0;
  return dotted(
    progressText(state),
    duration(now - startedAt),
    soFar.calls > 0 && spending(soFar) + budget,
    finish > now + 60_000 && `expected finish ${timeOfDay(finish)}`,
  );
}
