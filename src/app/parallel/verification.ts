import { LAYOUT } from '../../documents/layout.ts';
import { UserError } from '../../errors.ts';
import type { Sandbox } from '../../system/sandbox.ts';
import type { Bench } from '../build/station.ts';
import type { Site } from '../run/site.ts';
import { type Checking, checkingAt } from '../run/verifier.ts';

/** A worker's checks: the run's own list, run in its worktree. */
export function workerVerification(
  site: Site,
  sandbox: Sandbox | null,
  home: Bench,
  { checks, accepted }: Checking,
  hasAgentsCode: () => boolean,
): Bench['verification'] {
  const remembered = home.site.checkpoint.data;
  // A pass in the user's checkout says nothing of whether a worktree has all that the checks need.
  const memory = { passed: { tree: '', checks: {} }, reported: remembered.reported };
  const { verifier } = checkingAt(site, sandbox, { checks, accepted, memory, hasAgentsCode });
  return {
    get commandTimeoutMs() {
      return verifier.commandTimeoutMs;
    },
    get unreported() {
      return verifier.unreported;
    },
    verify: (...args) => verifier.verify(...args),
    failsBefore: (...args) => verifier.failsBefore(...args),
    hasChecksFor: (files) => verifier.hasChecksFor(files),
    landed() {
      remembered.passed = memory.passed;
      return verifier.landed();
    },
    async baseline(tree, signal) {
      const red = await verifier.baseline(tree, signal);
      if (red && !hasAgentsCode()) await insistThatHomeIsRedToo(home, red.summary, signal);
      return red;
    },
  };
}

/** No agent should be paid to mend what only a worktree lacks. */
async function insistThatHomeIsRedToo(
  { checkout, verification }: Bench,
  summary: string,
  signal: AbortSignal,
): Promise<void> {
  const red = await checkout.inspect((tree) => verification.baseline(tree, signal));
  if (red || signal.aborted) return;
  throw new UserError(
    `The checks pass in your checkout, but not in a fresh worktree: ${summary}`,
    `Commit the files that they need, list ignored ones under "copy", or set "setup", in ${LAYOUT.config}.`,
  );
}
