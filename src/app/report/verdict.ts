import { counted, gist, listed } from '../../documents/wording.ts';
import type { ParkCause } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import { dotted, duration, spending } from '../phrasing.ts';

/** A build's counts, checks, time and cost. With why it ended, that is its verdict. */
export function buildTally(state: RunState, dropped = 0): string {
  const { landed, unchecked, tasks, parked, spent } = state;
  const failed = Math.min(parked.filter(({ cause }) => cause === 'failed').length, tasks.blocked);
  const counts = [
    `${landed - unchecked} verified`,
    unchecked > 0 && `${unchecked} unchecked`,
    dropped > 0 && `${dropped} dropped since`,
    tasks.blocked > 0 && `${tasks.blocked} parked${failed > 0 ? ` (${failed} failed)` : ''}`,
    `${tasks.open} left`,
  ];
  return dotted(
    counts.filter(Boolean).join(', '),
    counted(spent.calls, 'engine call'),
    duration(state.lastEventAt - state.startedAt),
    spent.calls > 0 && spending(spent),
    checksOf(state),
  );
}

export function verdictOf(state: RunState, { isLive, dropped }: { isLive: boolean; dropped: number }): string {
  const goingOn = state.isPaused ? 'The run is paused.' : 'The run is going on.';
  const ending = state.stop?.message ?? (isLive ? goingOn : 'The run was cut off.');
  return dotted(state.header?.free ? iterationsTally(state) : buildTally(state, dropped), gist(ending, 200));
}

/** What takes a parked task up again. */
export function commandToReopen(taskId: string, cause: ParkCause): string {
  return cause === 'question' ? `vralphy tasks answer ${taskId} "..."` : `vralphy tasks retry ${taskId}`;
}

function checksOf({ failing, acceptedFailures }: RunState): string {
  if (failing === null) return 'no checks ran';
  if (failing.length > 0) return `checks red (${listed(failing, 3)})`;
  const accepted = acceptedFailures.length;
  return accepted > 0 ? `checks green but for ${counted(accepted, 'accepted failure')}` : 'checks green';
}

/** The counts, time, cost and checks of a run that has no plan. */
export function iterationsTally(state: RunState): string {
  const { spent, lastEventAt, startedAt, header } = state;
  return dotted(
    iterationCounts(state),
    duration(lastEventAt - startedAt),
    spent.calls > 0 && spending(spent),
    header?.checks.length ? checksOf(state) : 'unchecked',
  );
}

export function iterationCounts({ iterations: { ended, failed, commits } }: RunState): string {
  const counts = [
    counted(ended, 'iteration'),
    failed > 0 && `${failed} failed`,
    commits > 0 && counted(commits, 'commit'),
  ];
  return counts.filter(Boolean).join(', ');
}
