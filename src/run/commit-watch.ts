import { join } from 'node:path';
import type { Git } from '../git/git.ts';
import type { CommitRef } from '../kernel/events.ts';
import { statOf } from '../system/file-contents.ts';

const MOST_COMMITS = 50;

/** Gives a function that tells which commits have come since it was last called, oldest first. */
export async function watchCommits(git: Git | null): Promise<() => Promise<CommitRef[]>> {
  if (!git) return async () => [];
  const readHead = () => git.resolve('HEAD');
  // The reflog grows whenever HEAD moves, which spares a git command after most iterations.
  const reflogSize = () => statOf(join(git.gitDir, 'logs', 'HEAD'))?.size;
  let size = reflogSize();
  let head = await readHead();
  return async () => {
    const sizeBefore = size;
    size = reflogSize();
    if (size && size === sizeBefore) return [];
    const range = head ? `${head}..HEAD` : 'HEAD';
    const log = await git.query(['log', `-${MOST_COMMITS}`, '--format=%H %s', range, '--']);
    const commits = [...(log ?? '').matchAll(/^(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({ id, subject }));
    head = commits[0]?.id ?? (await readHead());
    return commits.reverse();
  };
}
