// A commit does not keep all that a file has. git converts line ends, runs filters, and keeps one bit of the mode.

import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { contentOf, LARGEST_COPY, statOf } from '../system/file-contents.ts';
import type { Git } from './git.ts';
import { addToIndex } from './staging.ts';

/** Gives these staged files of a worktree the bytes and the mode that a clone would get. Returns those that differed. */
export async function rewriteAsCheckedOut(git: Git, paths: readonly string[]): Promise<string[]> {
  const files = paths.filter((path) => {
    const stats = statOf(join(git.top, path));
    return stats?.isFile() && stats.size <= LARGEST_COPY;
  });
  if (files.length === 0) return [];
  // Each is written beside the worktree and then renamed, so that a kill never leaves a file of the work missing.
  const folder = `${git.top}.fresh`;
  try {
    await git.run(['checkout-index', '--force', `--prefix=${folder}/`, '-z', '--stdin'], `${files.join('\0')}\0`);
    const differing = files.filter((path) => !isSameFile(join(folder, path), join(git.top, path)));
    for (const path of differing) renameSync(join(folder, path), join(git.top, path));
    await addToIndex(git, differing);
    return differing;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function isSameFile(one: string, other: string): boolean {
  return statOf(one)?.mode === statOf(other)?.mode && contentOf(one).equals(contentOf(other));
}
