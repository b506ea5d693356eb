import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { projectAt, repositoryOf } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { isInstalled } from '../../git/file-kinds.ts';
import { Git } from '../../git/git.ts';
import { readStatus } from '../../git/status.ts';
import { acquireLock } from '../../system/lock.ts';
import { isWorktree } from '../../workspace/worker-worktrees.ts';
import { worktreesHome } from '../../workspace/worktrees.ts';

/** Removes the worktrees that parallel builds keep for reuse, and returns how many. */
export async function pruneWorkers(session: Session, git: Git): Promise<number> {
  const listing = await git.run(['worktree', 'list', '--porcelain']);
  const tops = [...listing.matchAll(/^worktree (.+)$/gm)].map(([, top = '']) => top);
  const home = worktreesHome(session.env);
  const workers = tops.filter((top) => /^worker-\d+$/.test(basename(top)) && dirname(dirname(top)) === home);
  if (workers.length === 0) return 0;

  // Any checkout of the repository may be the one that they work for.
  const checkouts = tops.filter((top) => !workers.includes(top) && isWorktree(top));
  const locks = await Promise.all(checkouts.map((top) => acquireLock(repositoryOf(projectAt(top)).lockDir)));
  try {
    const objection = locks.some((lock) => 'heldBy' in lock)
      ? 'a run is under way'
      : await unsavedWork(session, workers);
    if (objection) session.view.say('note', `The workers' worktrees stay, as ${objection}.`);
    else for (const top of workers) await removeWorker(session, git, top);
    return objection ? 0 : workers.length;
  } finally {
    for (const lock of locks) if ('release' in lock) lock.release();
  }
}

async function unsavedWork({ env }: Session, workers: string[]): Promise<string | null> {
  for (const top of workers.filter(isWorktree)) {
    const { entries } = await readStatus(new Git(repositoryOf(projectAt(top)), env));
    if (entries.some(({ path }) => !isInstalled(top, path))) return `${top} has uncommitted changes`;
  }
  return null;
}

async function removeWorker({ view, flags }: Session, git: Git, top: string): Promise<void> {
  if (flags.dryRun) return view.say('result', `would remove  ${top}`);
  const head = isWorktree(top) ? await git.run(['-C', top, 'rev-parse', 'HEAD']) : null;
  const isLoose = head !== null && (await git.run(['for-each-ref', '--count=1', '--contains', head])) === '';
  const ref = `refs/vralphy/workers/${head}`;
  if (isLoose) await git.run(['update-ref', ref, head]);
  await git.run(['worktree', 'remove', '--force', top]);
  if (existsSync(dirname(top)) && readdirSync(dirname(top)).length === 0) rmdirSync(dirname(top));
  view.say('result', `Removed ${top}${isLoose ? `. Its last commit is kept at ${ref}` : ''}`);
}
