import { UserError } from '../../errors.ts';
import { sortChanges, uncommittedObstacle } from '../run/changes.ts';
import type { Site } from '../run/site.ts';

/** Where `--branch` points: at no branch yet, at the one checked out, or at another. */
export async function branchKind({ git }: Site, name: string): Promise<'new' | 'current' | 'other'> {
  if (name.startsWith('-') || (await git.query(['check-ref-format', '--branch', name])) !== name) {
    throw new UserError(`"${name}" cannot be the name of a branch.`, 'Use one such as: --branch vralphy/auth');
  }
  if ((await git.currentBranch()) === name) return 'current';
  return (await git.resolve(`refs/heads/${name}`)) === null ? 'new' : 'other';
}

/** Checks out a branch that exists, which has a plan and a history of its own. */
export async function switchTo(site: Site, name: string): Promise<void> {
  const changes = await sortChanges(site);
  const obstacle = uncommittedObstacle(changes);
  if (obstacle) throw obstacle;
  if (Object.keys(changes.partial).length > 0) {
    throw new UserError(
      'The tree holds partial work on a task of this branch.',
      'Finish it with vralphy build, or add --worktree.',
    );
  }
  await site.git.run(['switch', '--quiet', '--no-guess', name]);
  site.checkpoint.data.underway = null;
  site.checkpoint.save();
}
