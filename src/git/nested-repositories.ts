// Scaffolders run `git init` in the folder that they make. git would then leave its files out, or commit a pointer to a
// commit that nobody else has.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../formats/wording.ts';
import { type Journal, note } from '../kernel/events.ts';
import { statOf } from '../system/file-contents.ts';
import { isLinkedWorktree } from '../system/repository.ts';
import { isInstalled } from './file-kinds.ts';
import type { Git } from './git.ts';
import { removeFromIndex } from './staging.ts';
import { readStatus, type Status } from './status.ts';
import { declaredSubmodules } from './submodules.ts';

/** The folders that have a git folder of their own, and are neither submodules, ignored nor installed. */
export async function nestedRepositories(git: Git, status?: Status): Promise<string[]> {
  const [{ entries }, declared] = await Promise.all([status ?? readStatus(git), declaredSubmodules(git)]);
  return entries
    .filter(({ path, status, submodule }) => status === 'added' && (submodule !== 'no' || path.endsWith('/')))
    .map(({ path }) => path.replace(/\/$/, ''))
    .filter((path) => !declared.has(path) && !isInstalled(git.top, `${path}/.`))
    .filter((path) => statOf(join(git.top, path, '.git'))?.isDirectory());
}

/** Makes plain folders of all but the user's, and moves their git folders to `keepIn`. Returns whether there were any. */
export async function flattenRepositories(
  git: Git,
  options: { theirs: readonly string[]; keepIn: () => string; journal: Journal; status?: Status },
): Promise<boolean> {
  const paths: string[] = [];
  for (const path of await nestedRepositories(git, options.status)) {
    // The user may clone something into their checkout while an agent works there. What `git init` makes has no remote.
    const mayBeTheirs =
      options.theirs.includes(path) || (!isLinkedWorktree(git) && (await git.query(['-C', path, 'remote'])));
    if (!mayBeTheirs) paths.push(path);
  }
  if (paths.length === 0) return false;
  const folder = options.keepIn();
  await removeFromIndex(git, paths);
  for (const path of paths) {
    cpSync(join(git.top, path, '.git'), join(folder, `${path}.git`), { recursive: true, verbatimSymlinks: true });
    rmSync(join(git.top, path, '.git'), { recursive: true });
  }
  note(options.journal, `Made plain files of the new repository in ${listed(paths)}. Its history is in ${folder}`);
  // Any repositories inside those can be seen only now.
  await flattenRepositories(git, { ...options, status: undefined });
  return true;
}
