import { refuseMissingProgram } from '../../checks/missing-program.ts';
import type { Verifier } from '../../checks/verifier.ts';
import { readPlan } from '../../config/read-plan.ts';
import { UserError } from '../../errors.ts';
import { foundChecks } from '../../git/found-checks.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { type Changes, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { checkInCheckout, refuseIfOnlyWorktreeFails } from '../../workspace/compare-with-checkout.ts';
import { openWorktree } from '../../workspace/worktree.ts';

/** Warns of what would stop the next build, while the user is still at the terminal. */
export async function preflightBuild(checkout: Checkout, changes: Changes): Promise<void> {
  const { git, journal } = checkout;
  const obstacles = [
    checkout.setup.settings.inPlace ? uncommittedObstacle(changes) : null,
    unconfirmedObstacle(changes),
    await commitObstacle(git, checkout.paths.prefix),
  ];
  const warnOf = ({ message, fix }: UserError) => warn(journal, `This will stop vralphy build. ${message} ${fix}`);
  for (const obstacle of obstacles) if (obstacle) warnOf(obstacle);
  try {
    loadPrompt(checkout.setup.root, 'build');
    // A config that an agent may have written does not get to run commands.
    const red = changes.unconfirmed.length > 0 ? null : await redChecks(checkout, changes);
    if (red)
      warn(
        journal,
        `The checks are red, so vralphy build will fix them first (--accept-failures spares tests). ${red}`,
      );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    warnOf(error);
  }
}

async function redChecks(checkout: Checkout, { status, partial }: Changes): Promise<string | undefined> {
  const { setup } = checkout;
  const verifier = checkout.createVerifier({ found: await foundChecks(checkout.git, checkout.paths.prefix) });
  // This throws if the sandbox is required and does not work, even where there is no check to run in it.
  await checkout.confinement();
  if (verifier.checks.current.length === 0) return undefined;
  const tasks = readPlan(setup.root)?.tasks.filter(({ state }) => state === 'open') ?? [];
  const summaryOf = ({ failing }: Verifier, red: Failure | null) => {
    if (red) refuseMissingProgram(failing, red, { root: setup.root, tasks });
    return red?.summary;
  };
  if (setup.settings.inPlace || checkout.isVralphys || status.head === null) {
    if (Object.keys(partial).length > 0) return undefined;
    return summaryOf(verifier, await checkInCheckout(checkout, () => verifier.baseline('uncommitted', setup.signal)));
  }
  // The build will use the same worktree, with its dependencies.
  const worktree = await openWorktree(checkout, 1, status.head);
  try {
    const there = verifier.inWorktree(worktree, () => false, worktree.checkpoint);
    const red = await worktree.inspect((tree) => there.baseline(tree, setup.signal));
    if (red) await refuseIfOnlyWorktreeFails(checkout, worktree, there.failing, red, setup.signal);
    return summaryOf(there, red);
  } finally {
    worktree.userFiles.close();
    checkout.checkpoint.setWorkers([]);
  }
}
