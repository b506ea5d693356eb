// What a build does to the user's checkout before it starts: recovery, `--branch`, and uncommitted changes.

import type { BuildOptions } from '../../config/session.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import { gist } from '../../formats/wording.ts';
import { awaitIndex, unfinishedOperation } from '../../git/readiness.ts';
import { branchTip, isBranchName, switchBranch } from '../../git/refs.ts';
import { stopIfInterrupted } from '../../kernel/stop.ts';
import { type Changes, classifyChanges, uncommittedObstacle } from '../../workspace/changes.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { DIALOGUE_TIMEOUT_MS } from '../../workspace/own-files.ts';
import { recover } from '../../workspace/recover.ts';

/**
 * Cleans up after a run that died, and switches to the branch that `--branch` names. `newBranch` has yet to be made. With
 * `needsLoop` the checkout stays as it is, and the build gets a worktree with a branch checked out.
 */
export async function recoverAndSwitch(
  checkout: Checkout,
  { branch, worktree }: BuildOptions,
): Promise<{ newBranch?: string; needsLoop?: boolean }> {
  const { git, checkpoint, setup } = checkout;
  throwIfAny(unfinishedOperation(git));
  if (branch !== undefined && !(await isBranchName(git, branch)))
    throw new UserError(`"${branch}" cannot be the name of a branch.`, 'Use one such as: --branch vralphy/auth');
  if (worktree || setup.flags.dryRun) return { needsLoop: worktree };

  await recover(checkout);
  await awaitIndex(git);
  if (branch === undefined || branch === (await git.currentBranch())) return {};
  // A new branch is made only once nothing can refuse the run. One that exists has a plan of its own to be read.
  if ((await branchTip(git, branch)) === null) return { newBranch: branch };

  const changes = await classifyChanges(checkout);
  // A switch would carry the user's changes to the other branch, or fail on them.
  if (changes.theirs.length > 0 && !setup.settings.inPlace) return { needsLoop: true };
  throwIfAny(uncommittedObstacle(changes));
  if (Object.keys(changes.partial).length > 0)
    throw new UserError(
      'The tree holds partial work on a task of this branch.',
      'Finish it with vralphy build, or add --worktree.',
    );
  await switchTo(checkout, branch, { isNew: false });
  checkpoint.setUnderway(null);
  await checkout.rereadBranch();
  return {};
}

export async function switchTo({ git, setup }: Checkout, name: string, how: { isNew: boolean }): Promise<void> {
  const hookSaid = await switchBranch(git, name, how);
  if (hookSaid !== null)
    setup.view.say('warning', `Switched to ${name}, but the post-checkout hook failed.\n${hookSaid}`.trim());
}

/** Returns where the build can run without taking the user's uncommitted changes along. In a terminal, it asks. */
export async function handleUncommitted(
  { setup, committer }: Checkout,
  changes: Changes,
): Promise<'here' | 'worktree'> {
  const obstacle = uncommittedObstacle(changes);
  if (!obstacle) return 'here';
  const choice = await setup.dialogue?.choose(
    obstacle.message,
    [
      { name: 'Leave them be, and build in a separate worktree', value: 'worktree' as const },
      { name: 'Commit them, and build here', value: 'commit' as const },
      { name: 'Stop', value: 'stop' as const },
    ],
    DIALOGUE_TIMEOUT_MS,
  );
  if (choice === 'worktree') return choice;
  if (choice !== 'commit') throw obstacle;
  const files = changes.status.entries.filter(({ path }) => changes.theirs.includes(path));
  const refusal = await committer.commitFiles(files, 'chore: save work in progress', setup.signal);
  stopIfInterrupted(setup.signal);
  if (refusal !== null)
    throw new UserError(`A git hook refused the commit: ${gist(refusal.detail, 400)}`, obstacle.fix);
  return 'here';
}
