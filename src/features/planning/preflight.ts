import { UserError } from '../../errors.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { warn } from '../../kernel/events.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { type Changes, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { checksInCheckout, tryChecks } from '../../workspace/try-checks.ts';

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

async function redChecks(checkout: Checkout, changes: Changes): Promise<string | undefined> {
  if (checksInCheckout(checkout) && Object.keys(changes.partial).length > 0) return undefined;
  const { red, needsSetUp } = await tryChecks(checkout, changes);
  return needsSetUp ? undefined : red?.summary;
}
