import { UserError } from '../../errors.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { warn } from '../../kernel/events.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { type Changes, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import type { Checkout } from '../../workspace/checkout.ts';

/** Warns of what would stop the next build, while the user is still at the terminal. */
export async function preflightBuild(checkout: Checkout, changes: Changes): Promise<void> {
  const { git, journal } = checkout;
  const obstacles = [
    uncommittedObstacle(changes),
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

async function redChecks(checkout: Checkout, { status, theirs, partial }: Changes): Promise<string | undefined> {
  if (Object.keys(partial).length > 0) return undefined;
  const verifier = checkout.createVerifier();
  // This throws if the sandbox is required and does not work, even where there is no check to run in it.
  await checkout.confinement();
  const runChecks = () => verifier.baseline('uncommitted', checkout.setup.signal);

  const isGuideEdited = status.entries.some(({ path, status }) => path === checkout.paths.guide && status !== 'added');
  const canUndoWrites = status.head !== null && theirs.length === 0 && !isGuideEdited;
  return (await (canUndoWrites ? checkout.inspect(runChecks) : runChecks()))?.summary;
}
