// A worker's worktree holds copies of the user's ignored files, such as `.env`, so it goes when vralphy does.

import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nameFor, type ProjectRepository, projectAt, repositoryOf, stateHome } from '../../config/project.ts';
import type { Session } from '../../config/session.ts';
import { listed } from '../../formats/wording.ts';
import { Git } from '../../git/git.ts';
import { isReachable, setRef } from '../../git/refs.ts';
import { isWorktree, removeWorktree } from '../../git/worktrees.ts';
import { namesInFolder } from '../../system/files.ts';
import { unhideFiles } from '../../workspace/hide-files.ts';
import { keepWork } from '../loops/remove.ts';
import { hasUncommittedWork } from '../loops/workers.ts';

/** The top folders of the worktrees that this project's builds keep. */
export function workersOf({ top, stateDir }: ProjectRepository, { env }: Session): string[] {
  const folder = join(stateHome(env), 'worktrees', nameFor(top, stateDir));
  return namesInFolder(folder)
    .filter((name) => /^worker-\d+$/.test(name))
    .map((name) => join(folder, name));
}

/** Work that a killed run has left there is first put under a ref. The caller holds the checkout's lock. */
export async function removeWorkers(repository: ProjectRepository, session: Session): Promise<void> {
  const workers = workersOf(repository, session);
  for (const top of workers) {
    unhideFiles(top);
    if (!isWorktree(top)) continue;
    await keepWorkOf(new Git(repositoryOf(projectAt(top)), session.env), repository, session);
    await removeWorktree(new Git(repository, session.env), top);
  }
  const [first] = workers;
  if (first && existsSync(dirname(first))) rmSync(dirname(first), { recursive: true });
}

async function keepWorkOf(worker: Git, repository: ProjectRepository, { env, view }: Session): Promise<void> {
  const git = new Git(repository, env);
  const head = await worker.head();
  if (!(await hasUncommittedWork(worker)) && (await isReachable(git, head))) return;
  // The run that was killed may have left its lock on the index.
  rmSync(join(worker.gitDir, 'index.lock'), { force: true });
  const folder = join(repository.stateDir, 'kept', nameFor(worker.top, head));
  const { commit, copied } = await keepWork(worker, null, folder);
  const ref = `refs/vralphy/workers/${commit}`;
  await setRef(git, ref, commit);
  const copies = copied.length > 0 ? `\nCopied ${listed(copied)} to ${folder}` : '';
  view.say('note', `The work in ${worker.top} is kept at ${ref}${copies}`);
}
