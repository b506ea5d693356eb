import { mkdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Git } from '../../git/git.ts';
import { readStatus } from '../../git/status.ts';
import type { Environment } from '../../system/command.ts';
import { projectAt, repositoryOf, stateHome } from '../project.ts';
import type { Site } from '../run/site.ts';
import { copyIgnoredFiles, furnish } from './furnish.ts';

/** A place outside the repository, where no test runner or linter of the user's would walk into a worktree. */
export function worktreePath(env: Environment, name: string): string {
  const parent = join(stateHome(env), 'worktrees');
  mkdirSync(parent, { recursive: true });
  return join(realpathSync(parent), name);
}

/** Gives a new worktree of the user's own commit what git does not: submodules, ignored files and dependencies. */
export async function readyWorktree(site: Site, top: string): Promise<void> {
  const { ignored } = await readStatus(site.git, { withIgnored: true });
  copyIgnoredFiles(site, ignored, top);
  const setup = { ...site.setup, ...projectAt(resolve(top, site.repository.prefix)) };
  const git = new Git(repositoryOf(setup), setup.env);
  await furnish({ git, setup, journal: site.journal, env: () => setup.env, sandbox: null });
}
