import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { nameFor, projectAt, repositoryOf } from '../config/project.ts';
import { setupWith } from '../config/setup.ts';
import { NO_HOOKS } from '../git/git.ts';
import { openSite, type Site } from './site.ts';
import { readyWorktree, worktreePath } from './worktrees.ts';

/**
 * Lends a detached worktree in which to try commits, away from the user's files. Its run is journalled with the
 * checkout's own. It never holds the only copy of anything, so one that a crash left is simply replaced.
 */
export async function withScratchWorktree<Result>(
  site: Site,
  work: (scratch: Site) => Promise<Result>,
): Promise<Result> {
  const { git, setup, repository } = site;
  const top = worktreePath(site, `${nameFor(repository.top)}-landing`);
  const remove = async () => {
    await git.attempt(['worktree', 'remove', '--force', '--force', top]);
    rmSync(top, { recursive: true, force: true });
  };
  await remove();
  try {
    await git.run([...NO_HOOKS, 'worktree', 'add', '--quiet', '--detach', top, 'HEAD']);
    await readyWorktree(site, top);
    const project = projectAt(resolve(top, repository.prefix));
    const journalledHere = { ...project, repository: { ...repositoryOf(project), stateDir: repository.stateDir } };
    return await work(await openSite(setupWith(setup, journalledHere, setup.config)));
  } finally {
    await remove();
  }
}
