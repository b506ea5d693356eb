import { UserError } from '../../errors.ts';
import { commitObstacle } from '../../git/readiness.ts';
import { warn } from '../../kernel/events.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { type Changes, uncommittedObstacle, unconfirmedObstacle } from '../../workspace/changes.ts';
import { Checkout } from '../../workspace/checkout.ts';
import { checkingAt } from '../../workspace/checks.ts';
import { confine } from '../../workspace/confinement.ts';
import type { Site } from '../../workspace/site.ts';

/** Says, while the user is still there, what would stop the build that follows. */
export async function foresee(site: Site, changes: Changes): Promise<void> {
  const { git, run } = site;
  const obstacles = [
    uncommittedObstacle(changes),
    unconfirmedObstacle(changes),
    await commitObstacle(git, site.places.prefix),
  ];
  const stops = ({ message, fix }: UserError) => warn(run, `This will stop vralphy build. ${message} ${fix}`);
  for (const obstacle of obstacles) if (obstacle) stops(obstacle);
  try {
    loadPrompt(site.setup.root, 'build');
    // A config that an agent may have written does not get to run commands.
    const red = changes.unconfirmed.length > 0 ? null : await redChecks(site, changes);
    if (red)
      warn(run, `The checks are red, so vralphy build will mend them first (--accept-failures spares tests). ${red}`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    stops(error);
  }
}

async function redChecks(site: Site, { status, theirs, partial }: Changes): Promise<string | undefined> {
  if (Object.keys(partial).length > 0) return undefined;
  await confine(site);
  const { verifier } = checkingAt(site);
  const look = () => verifier.baseline('uncommitted', site.setup.signal);
  const { head, branch } = status;
  const isGuideEdited = status.entries.some(({ path, status }) => path === site.places.guide && status !== 'added');
  const canUndoWrites = head !== null && theirs.length === 0 && !isGuideEdited;
  return (await (canUndoWrites ? new Checkout(site, { base: head, branch }).inspect(look) : look()))?.summary;
}
