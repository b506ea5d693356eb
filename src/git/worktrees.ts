// Linked worktrees and submodules.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { locateRepository } from '../system/repository.ts';
import type { Git } from './git.ts';
import { NO_HOOKS } from './git.ts';

/** git reads every worktree's record as it adds one, and fails on a half-written one, so they are added in turn. */
const inTurn = oneAtATime();

export type WorktreeStart = { commit: string } | { branch: string } | { newBranch: string; commit: string };

export async function addWorktree(git: Git, top: string, start: WorktreeStart): Promise<void> {
  // Forcing twice takes over the record of a worktree whose folder was deleted, even a locked one.
  const args =
    'newBranch' in start
      ? ['-b', start.newBranch, top, start.commit]
      : 'branch' in start
        ? [top, start.branch]
        : ['--force', '--force', '--detach', '--no-checkout', top, start.commit];
  await inTurn(() => git.run([...NO_HOOKS, 'worktree', 'add', '--quiet', ...args]));
}

/** A worktree that the user has locked is refused. One whose folder has gone is forgotten. */
export async function removeWorktree(git: Git, top: string): Promise<void> {
  const removal = ['worktree', 'remove', '--force', top];
  await (existsSync(top) ? git.run(removal) : git.attempt(removal));
}

/** Deletes a worktree in whatever state a crash has left it. */
export async function destroyWorktree(git: Git, top: string): Promise<void> {
  await git.attempt(['worktree', 'remove', '--force', '--force', top]);
  rmSync(top, { recursive: true, force: true });
}

export function isWorktree(top: string): boolean {
  const repository = existsSync(top) ? locateRepository(top) : null;
  return repository?.top === top && existsSync(repository.gitDir);
}

/** The top folder of each, the user's checkout included. */
export async function listWorktrees(git: Git): Promise<string[]> {
  const listing = await git.run(['worktree', 'list', '--porcelain']);
  return [...listing.matchAll(/^worktree (.+)$/gm)].map(([, top = '']) => top);
}

/** The top folder of the worktree that has the branch checked out, if one has. */
export async function worktreeOfBranch(git: Git, branch: string): Promise<string | null> {
  return (await git.run(['branch', '--list', '--format=%(worktreepath)', branch])) || null;
}

export function headOfWorktree(git: Git, top: string): Promise<string | null> {
  return git.query(['-C', top, 'rev-parse', 'HEAD']);
}

const DETACH = [...NO_HOOKS, 'checkout', '--quiet', '--detach'];

/** Checks out a commit and carries uncommitted changes along. Returns what git said if they are in the way, else `null`. */
export async function detachAt(git: Git, commit: string): Promise<string | null> {
  const { exitCode, stderr } = await git.attempt([...DETACH, commit]);
  return exitCode === 0 ? null : stderr;
}

/** Checks out a commit and throws away every change to a tracked file. */
export async function resetTo(git: Git, commit: string): Promise<void> {
  await git.run([...DETACH, '--force', commit]);
}

export async function checkOutSubmodules(git: Git, signal: AbortSignal): Promise<void> {
  if (existsSync(join(git.top, '.gitmodules')))
    await git.attempt(['submodule', 'update', '--init', '--recursive'], { signal });
}

export async function stashInSubmodule(git: Git, path: string): Promise<void> {
  await git.attempt(['-C', path, 'stash', 'push', '--message', 'Unverified work set aside by vralphy']);
}

/** Puts a submodule back at the commit that the index names. */
export async function resetSubmodule(git: Git, path: string): Promise<void> {
  await git.attempt(['submodule', 'update', '--no-fetch', '--checkout', '--', `:(literal)${path}`]);
}
