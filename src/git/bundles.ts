import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../errors.ts';
import { type Git, gitFailed } from './git.ts';
import { isAncestor } from './history.ts';
import { setBranchForHooks } from './hooks.ts';
import { followSubmodules } from './submodules.ts';
import { detachAt } from './worktrees.ts';

/** The commit that the workflow was started on. Every job has it, so no bundle need hold it. */
const CHECKED_OUT = 'refs/vralphy/ci/checked-out';
const PACKED = 'refs/vralphy/ci/packed';

/** Moves to `start`, or to the pushed branch where that has gone further. No local branch is changed. */
export async function checkOutStart(git: Git, branch: string, start: string | null): Promise<void> {
  if ((await git.run(['rev-parse', '--is-shallow-repository'])) === 'true') {
    throw new UserError('This clone lacks its history, which says what has landed.', 'Check out with fetch-depth: 0.');
  }
  await git.run(['update-ref', CHECKED_OUT, 'HEAD']);
  setBranchForHooks(git, branch);
  const pushed = await git.resolve(`refs/remotes/origin/${branch}`);
  const own = start ?? 'HEAD';
  const isBehind = pushed === null || (await isAncestor(git, pushed, own));
  const refusal = await detachAt(git, isBehind ? own : pushed);
  if (refusal !== null) throw gitFailed('checkout', refusal);
  await followSubmodules(git, CHECKED_OUT);
}

export function lacksWorkflowCommit(git: Git): Promise<boolean> {
  return isAncestor(git, CHECKED_OUT, 'HEAD').then((isThere) => !isThere);
}

/** Returns whether there was anything to write. */
export async function writeBundle(git: Git, file: string, tip: string): Promise<boolean> {
  if (await isAncestor(git, tip, CHECKED_OUT)) return false;
  mkdirSync(dirname(file), { recursive: true });
  await git.run(['update-ref', PACKED, tip]);
  await git.run(['bundle', 'create', '--quiet', file, PACKED, `^${CHECKED_OUT}`]);
  return true;
}

/** Its last commit; `null` when there is no such file, as a job with nothing to hand on writes none. */
export async function readBundle(git: Git, file: string): Promise<string | null> {
  if (!existsSync(file)) return null;
  await git.run(['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', file, PACKED]);
  return git.run(['rev-parse', '--verify', 'FETCH_HEAD^{commit}']);
}
