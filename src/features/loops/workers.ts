import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { projectAt, repositoryOf } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { isInstalled } from '../../git/file-kinds.ts';
import { Git } from '../../git/git.ts';
import { isReachable, setRef } from '../../git/refs.ts';
import { listWorktrees } from '../../git/repository.ts';
import { readStatus } from '../../git/status.ts';
import { headOfWorktree, isWorktree, removeWorktree } from '../../git/worktrees.ts';
import { readCheckpoint } from '../../journal/checkpoint.ts';
import { namesInFolder } from '../../system/files.ts';
import { acquireLock } from '../../system/lock.ts';
import { commonDirOf } from '../../system/repository.ts';
import { leftoversAmong } from '../../workspace/artifact-need.ts';
import { worktreesHome } from '../../workspace/create-worktree.ts';

/** Removes the worktrees that builds keep for reuse, and returns how many. */
export async function pruneWorkers(session: Session, git: Git): Promise<number> {
  const tops = await listWorktrees(git);
  const home = worktreesHome(session.env);
  // A copy of a project also lists the worktrees of the original.
  const isOurs = (top: string) => commonDirOf(git.within(top) ?? git) === commonDirOf(git);
  const workers = tops.filter(
    (top) => /^worker-\d+$/.test(basename(top)) && dirname(dirname(top)) === home && isOurs(top),
  );
  if (workers.length === 0) return 0;

  // A run in any checkout of the repository may be using the workers, so every checkout is locked.
  const checkouts = tops.filter((top) => !workers.includes(top) && isWorktree(top) && isOurs(top));
  const locks = await Promise.all(checkouts.map((top) => acquireLock(repositoryOf(projectAt(top)).lockDir)));
  try {
    const reason = locks.some((lock) => 'heldBy' in lock) ? 'a run is under way' : await unsavedWork(session, workers);
    if (reason) session.view.say('note', `The workers' worktrees stay, as ${reason}.`);
    else for (const top of workers) await removeWorker(session, git, top);
    return reason ? 0 : workers.length;
  } finally {
    for (const lock of locks) if ('release' in lock) lock.release();
  }
}

async function unsavedWork({ env }: Session, workers: string[]): Promise<string | null> {
  for (const top of workers.filter(isWorktree)) {
    if (await hasUncommittedWork(new Git(repositoryOf(projectAt(top)), env))) return `${top} has uncommitted changes`;
  }
  return null;
}

/** Dependencies, the checks' output and what tasks have left behind are not work. */
export async function hasUncommittedWork(worker: Git): Promise<boolean> {
  // A project in a subfolder has its checkpoint under `projects`.
  const state = join(worker.gitDir, 'vralphy');
  const folders = [state, ...namesInFolder(join(state, 'projects')).map((name) => join(state, 'projects', name))];
  const output = new Set(folders.flatMap((folder) => readCheckpoint(folder).checkOutput));
  const files = (await readStatus(worker)).entries.filter(
    ({ path }) => !isInstalled(worker.top, path) && !output.has(path),
  );
  return files.length > leftoversAmong(worker.top, files).size;
}

async function removeWorker({ view, flags }: Session, git: Git, top: string): Promise<void> {
  if (flags.dryRun) return view.say('result', `would remove  ${top}`);
  const head = isWorktree(top) ? await headOfWorktree(git, top) : null;
  const isUnreachable = head !== null && !(await isReachable(git, head));
  const ref = `refs/vralphy/workers/${head}`;
  if (isUnreachable) await setRef(git, ref, head);
  await removeWorktree(git, top);
  if (existsSync(dirname(top)) && readdirSync(dirname(top)).length === 0) rmdirSync(dirname(top));
  view.say('result', `Removed ${top}${isUnreachable ? `. Its last commit is kept at ${ref}` : ''}`);
}
