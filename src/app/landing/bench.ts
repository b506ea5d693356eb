import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { projectAt, repositoryOf } from '../project.ts';
import { openSite, type Site } from '../run/site.ts';
import { setupWith } from '../setup.ts';
import { readyWorktree, rootIn, worktreePath } from '../worktrees.ts';

/**
 * Lends a detached worktree in which to try commits, away from the user's files. Its run is journalled with the
 * checkout's own. It never holds the only copy of anything, so one that a crash left is simply replaced.
 */
export async function withBench<Result>(site: Site, work: (bench: Site) => Promise<Result>): Promise<Result> {
  const { git, setup, repository } = site;
  const digest = createHash('sha1').update(repository.top).digest('hex').slice(0, 8);
  const top = worktreePath(setup.env, `${basename(repository.top)}-landing-${digest}`);
  const remove = async () => {
    await git.attempt(['worktree', 'remove', '--force', '--force', top]);
    rmSync(top, { recursive: true, force: true });
  };
  await remove();
  try {
    await git.run(['worktree', 'add', '--quiet', '--detach', top, 'HEAD']);
    await readyWorktree(site, top);
    const project = projectAt(rootIn(top, repository.prefix));
    const journalledHere = { ...project, repository: { ...repositoryOf(project), stateDir: repository.stateDir } };
    return await work(await openSite(setupWith(setup, journalledHere, setup.config)));
  } finally {
    await remove();
  }
}
