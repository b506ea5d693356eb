import { refuseMissingProgram } from '../checks/missing-program.ts';
import type { Verifier } from '../checks/verifier.ts';
import { readPlan } from '../config/read-plan.ts';
import { foundChecks } from '../git/found-checks.ts';
import type { Failure } from '../kernel/ports.ts';
import type { Changes } from './changes.ts';
import type { Checkout } from './checkout.ts';
import { checkInCheckout, refuseIfOnlyWorktreeFails } from './compare-with-checkout.ts';
import { lacksDependencies } from './set-up/in-checkout.ts';
import { openWorktree } from './worktree.ts';

export interface TriedChecks {
  verifier: Verifier;
  red: Failure | null;
  /** The checkout lacks its dependencies, which a build installs before it judges the checks. */
  needsSetUp: boolean;
}

/**
 * Runs the checks where the next build would, so that it need not run them again, and throws what would stop that build.
 * It needs the checkout's lock, and a checkout that holds no run's unfinished business.
 */
export async function tryChecks(checkout: Checkout, { status }: Changes): Promise<TriedChecks> {
  const { setup } = checkout;
  const verifier = checkout.createVerifier({
    found: await foundChecks(checkout.git, checkout.paths.prefix),
  });
  // This throws if the sandbox is required and does not work, even where there is no check to run in it.
  await checkout.confinement();
  if (verifier.checks.current.length === 0) return { verifier, red: null, needsSetUp: false };
  const tasks = readPlan(setup)?.tasks.filter(({ state }) => state === 'open') ?? [];
  if (status.head === null || checksInCheckout(checkout)) {
    const red = await checkInCheckout(checkout, (tree) => verifier.baseline(tree, setup.signal));
    const needsSetUp = red !== null && lacksDependencies(checkout, verifier.failures);
    if (!needsSetUp) refuseMissingProgram(verifier.failures, { root: setup.root, tasks });
    return { verifier, red, needsSetUp };
  }
  // The build will use the same worktree, with its dependencies.
  const worktree = await openWorktree(checkout, 1, status.head);
  try {
    const there = verifier.inWorktree(worktree, () => false);
    const red = await worktree.inspect((tree) => there.baseline(tree, setup.signal));
    if (red) await refuseIfOnlyWorktreeFails(checkout, worktree, there.failing, red, setup.signal);
    refuseMissingProgram(there.failures, { root: worktree.setup.root, tasks });
    return { verifier: there, red, needsSetUp: false };
  } finally {
    worktree.userFiles.close();
    checkout.checkpoint.setWorkers([]);
  }
}

export function checksInCheckout({ setup, isVralphys }: Checkout): boolean {
  return setup.settings.inPlace || isVralphys;
}
