import type { Setup } from '../../config/setup.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { gitFailed } from '../../git/git.ts';
import { awaitIndex, unfinishedOperation } from '../../git/readiness.ts';
import { sortChanges, uncommittedObstacle } from '../../workspace/changes.ts';
import { recover } from '../../workspace/recover.ts';
import { openSite, type Site } from '../../workspace/site.ts';

/** The site once git and the last run are in order, on the branch that `--branch` names if that exists. */
export async function siteOnBranch(
  setup: Setup,
  { branch, worktree }: { branch?: string; worktree?: boolean },
): Promise<{ site: Site; newBranch?: string }> {
  const site = await openSite(setup);
  const { git } = site;
  throwIfAny(unfinishedOperation(git));
  if (branch !== undefined) await requireBranchName(site, branch);
  if (worktree || setup.flags.dryRun) return { site };
  await recover(site);
  await awaitIndex(git);
  if (branch === undefined || branch === (await git.currentBranch())) return { site };
  if ((await git.resolve(`refs/heads/${branch}`)) === null) return { site, newBranch: branch };
  await switchTo(site, branch);
  return { site: await openSite(setup) };
}

async function requireBranchName({ git }: Site, name: string): Promise<void> {
  if (!name.startsWith('-') && (await git.query(['check-ref-format', '--branch', name])) === name) return;
  throw new UserError(`"${name}" cannot be the name of a branch.`, 'Use one such as: --branch vralphy/auth');
}

/** Checks out a branch that exists, which has a plan and a history of its own. */
async function switchTo(site: Site, name: string): Promise<void> {
  const changes = await sortChanges(site);
  throwIfAny(uncommittedObstacle(changes));
  if (Object.keys(changes.partial).length > 0) {
    throw new UserError(
      'The tree holds partial work on a task of this branch.',
      'Finish it with vralphy build, or add --worktree.',
    );
  }
  await switchBranch(site, name, '--no-guess');
  site.checkpoint.data.underway = null;
  site.checkpoint.save();
}

/** git reports the exit code of a `post-checkout` hook as its own, though the switch has been made by then. */
export async function switchBranch({ git, setup }: Site, name: string, ...flags: string[]): Promise<void> {
  const { exitCode, stderr } = await git.attempt(['switch', '--quiet', ...flags, name]);
  if (exitCode === 0) return;
  if ((await git.currentBranch()) !== name) throw gitFailed('switch', stderr);
  setup.view.say('warning', `Switched to ${name}, but the post-checkout hook failed.\n${stderr}`.trim());
}
