import { setTimeout as sleep } from 'node:timers/promises';
import { type Project, stateDirOf } from '../config/project.ts';
import type { Session } from '../config/session.ts';
import { UserError } from '../errors.ts';
import { isBuild, liveRunHere } from '../journal/find-runs.ts';
import { readJournal } from '../journal/reader.ts';
import type { RunFolder } from '../journal/runs.ts';
import { stopIfInterrupted } from '../kernel/stop.ts';
import { acquireLock } from '../system/lock.ts';

const [TRIES, PAUSE_MS] = [300, 100];

/**
 * Does `work` while holding the checkout's lock, unless `delegate` gets a live run to do it instead. If the holder
 * is about to release it, this waits.
 */
export async function withCheckoutLock<Result>(
  setup: Session & Project,
  work: () => Promise<Result>,
  delegate?: (run: RunFolder) => Promise<Result | null>,
): Promise<Result> {
  if (setup.flags.dryRun) return work();
  for (let tries = 1; ; tries++) {
    const run = liveRunHere({ cwd: setup.root, env: setup.env });
    const answer = run && (await delegate?.(run));
    if (answer) return answer;
    const lock = await acquireLock(setup.repository?.lockDir ?? stateDirOf(setup, setup.env));
    if ('release' in lock) return work().finally(() => lock.release());
    // A build that did not accept the hand-over is either starting or ending.
    const endsSoon = !run || isStoppingNow(run) || (delegate && isBuild(run));
    const holder = `vralphy run (process ${lock.heldBy})`;
    if (!endsSoon || tries === TRIES)
      throw new UserError(`Another ${holder} holds this checkout.`, 'Wait for it, or end it with: vralphy stop');
    if (tries === 1) setup.view.say('note', `Waiting for another ${holder} to release this checkout.`);
    await sleep(PAUSE_MS);
    stopIfInterrupted(setup.signal);
  }
}

function isStoppingNow({ journal }: RunFolder): boolean {
  return readJournal(journal, '"stopping"').some((entry) => entry.type === 'stopping' && entry.now);
}
