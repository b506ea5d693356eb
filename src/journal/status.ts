import { dotted, duration, spending } from '../formats/phrasing.ts';
import { counted, gist, joined, listed } from '../formats/wording.ts';
import type { ParkCause } from '../kernel/events.ts';
import type { RunState } from '../kernel/state.ts';

/** A run's counts, time, cost and checks. */
export function tallyOf(state: RunState, dropped = 0): string {
  const { header, landed, spent } = state;
  const calls = counted(spent.calls, 'engine call');
  const timeAndCost = dotted(duration(state.lastEventAt - state.startedAt), spending(spent));
  if (header?.free)
    return dotted(progressText(state), timeAndCost, header.checks.length > 0 ? checksOf(state) : 'unchecked');
  if (header?.workflow === 'build') return dotted(buildCounts(state, dropped), calls, timeAndCost, checksOf(state));
  return dotted(header?.workflow === 'merge' ? `${counted(landed, 'task')} landed` : calls, timeAndCost);
}

/** The tally, and why the run ended. */
export function verdictOf(state: RunState, isLive: boolean, dropped = 0): string {
  const goingOn = state.isPaused ? 'The run is paused.' : 'The run is going on.';
  const ending = state.stop?.message ?? (isLive ? goingOn : 'The run was cut off.');
  return dotted(tallyOf(state, dropped), gist(ending, 200));
}

/** How far the run is. */
export function progressText({ header, tasks, iterations }: RunState): string {
  const { done, blocked, open } = tasks;
  const { ended, failed, commits } = iterations;
  if (header?.free)
    return joined(', ', [
      counted(ended, 'iteration'),
      failed > 0 && `${failed} failed`,
      commits > 0 && counted(commits, 'commit'),
    ]);
  if (header?.workflow === 'plan') return counted(open, 'open task');
  return joined(', ', [`${done} done`, blocked > 0 && `${blocked} parked`, `${open} left`]);
}

/** What takes a parked task up again. */
export function commandToReopen(taskId: string, cause: ParkCause): string {
  return cause === 'question' ? `vralphy tasks answer ${taskId} "..."` : `vralphy tasks retry ${taskId}`;
}

function buildCounts({ landed, unchecked, tasks, parked }: RunState, dropped: number): string {
  const failed = Math.min(parked.filter(({ cause }) => cause === 'failed').length, tasks.blocked);
  return joined(', ', [
    `${landed - unchecked} verified`,
    unchecked > 0 && `${unchecked} unchecked`,
    dropped > 0 && `${dropped} dropped since`,
    tasks.blocked > 0 && `${tasks.blocked} parked${failed > 0 ? ` (${failed} failed)` : ''}`,
    `${tasks.open} left`,
  ]);
}

export function checksOf({ failing, acceptedFailures }: RunState): string {
  if (failing === null) return 'no checks ran';
  if (failing.length > 0) return `checks red (${listed(failing, 3)})`;
  const accepted = acceptedFailures.length;
  return accepted > 0 ? `checks green but for ${counted(accepted, 'accepted failure')}` : 'checks green';
}
