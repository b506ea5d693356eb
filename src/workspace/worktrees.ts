import { mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { projectAt, repositoryOf, stateHome } from '../config/project.ts';
import { bestEffort, UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { Git } from '../git/git.ts';
import { readStatus } from '../git/status.ts';
import type { Environment } from '../system/command.ts';
import { copyIgnoredFiles, furnish } from './dependencies.ts';
import type { Site } from './site.ts';

/** A place outside the repository, where no test runner or linter of the user's would walk into a worktree. */
export function worktreesHome(env: Environment): string {
  const parent = join(stateHome(env), 'worktrees');
  mkdirSync(parent, { recursive: true });
  return realpathSync(parent);
}

/** Refuses a plan that the worktree would share with the checkout, which would get its ticks without their work. */
export function worktreePath({ setup, places }: Site, name: string): string {
  const link = bestEffort(() => readlinkSync(join(setup.root, LAYOUT.plan)));
  const isShared = link && (isAbsolute(link) || places.plan === places.prefix + LAYOUT.plan);
  if (!isShared) return join(worktreesHome(setup.env), name);
  const fix = 'Put the plan in its place, or make it a relative link within the repository.';
  throw new UserError(`${LAYOUT.plan} is a link to ${link}, so a worktree would have no plan of its own.`, fix);
}

/** Gives a new worktree of the user's own commit what git does not: submodules, ignored files and dependencies. */
export async function readyWorktree(site: Site, top: string): Promise<void> {
  const { ignored } = await readStatus(site.git, { withIgnored: true });
  copyIgnoredFiles(site, ignored, top);
  const setup = { ...site.setup, ...projectAt(resolve(top, site.repository.prefix)) };
  const git = new Git(repositoryOf(setup), setup.env);
  await furnish({ git, setup, journal: site.journal, env: () => setup.env, sandbox: null });
}
