import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../errors.ts';
import { readHeader } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { stopIfInterrupted } from '../../kernel/stop.ts';
import { acquireLock } from '../../system/lock.ts';
import { stateDirOf } from '../project.ts';
import { isLive } from '../runs.ts';
import type { Setup } from '../setup.ts';

const [TRIES, PAUSE_MS] = [600, 100];

/** The one refusal that waiting may end. */
export class CheckoutHeld extends UserError {}

/** Does `work` as the only run in this checkout. A run that has ended holds it until its report and notices are out. */
export async function holdingCheckout<Result>(setup: Setup, work: () => Promise<Result>): Promise<Result> {
  if (setup.flags.dryRun) return work();
  const stateDir = stateDirOf(setup, setup.env);
  for (let tries = 1; ; tries++) {
    const lock = await acquireLock(setup.repository?.lockDir ?? stateDir);
    if ('release' in lock) return work().finally(() => lock.release());
    const last = listRuns(stateDir).at(-1);
    if (!last || isLive(last) || readHeader(last.journal)?.process.pid !== lock.heldBy || tries === TRIES) {
      const problem = `Another vralphy run (process ${lock.heldBy}) holds this checkout.`;
      throw new CheckoutHeld(problem, 'Wait for it, or end it with: vralphy stop');
    }
    if (tries === 1) setup.view.say('note', 'Waiting for the last run to let go of this checkout.');
    await sleep(PAUSE_MS);
    stopIfInterrupted(setup.signal);
  }
}
