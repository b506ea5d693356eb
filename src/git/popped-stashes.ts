// All worktrees share one list of stashes. `git stash` saves nothing when there are only new files, and the agent's
// `git stash pop` then brings the user's newest stash into the task's work.

import { join } from 'node:path';
import { readToSearch } from '../system/file-contents.ts';
import type { Git } from './git.ts';

/** The files of a stash, if most of its changes are among the worktree's uncommitted ones. Otherwise none. */
export async function filesPoppedFrom(git: Git, stash: string): Promise<string[]> {
  const tracked = await git.paths('diff-tree', '-r', '--name-only', '--no-renames', `${stash}^`, stash);
  // The third parent holds the files that were untracked.
  const hasUntracked = await git.resolve(`${stash}^3`);
  const untracked = hasUntracked ? await git.paths('ls-tree', '-r', '--name-only', `${stash}^3`) : [];
  const isInWork: boolean[] = [];
  for (const path of [...tracked, ...untracked]) {
    const linesAt = async (commit: string) => linesOf(await git.textAt(commit, path));
    const [before, stashed, committed] = await Promise.all([
      linesAt(`${stash}^`),
      linesAt(untracked.includes(path) ? `${stash}^3` : stash),
      linesAt('HEAD'),
    ]);
    const now = linesOf(readToSearch(join(git.top, path))?.toString() ?? '');
    for (const line of stashed) if (!before.has(line) && !committed.has(line)) isInWork.push(now.has(line));
    for (const line of before) if (!stashed.has(line) && committed.has(line)) isInWork.push(!now.has(line));
  }
  return isInWork.filter(Boolean).length * 2 > isInWork.length ? [...tracked, ...untracked] : [];
}

function linesOf(text: string): Set<string> {
  return new Set(text.match(/\S.*\S|\S/g));
}
