import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Environment, userFolder } from '../command.ts';
import { makeFolders } from './rules.ts';

export interface GitLayout {
  /** The top of the work tree. */
  repository: string;
  /** The work tree's own git folder, and the common one. */
  gitDirs: readonly string[];
  hooksDir: string;
}

/** `commondir` and `gitdir` say where a linked worktree finds the rest. */
const IN_EACH_GIT_DIR = ['hooks', 'config', 'config.worktree', 'commondir', 'gitdir', 'vralphy'];

/** What would let a confined command run code in a later, unconfined git, or rewrite vralphy's records. */
export function guardGit({ repository, gitDirs, hooksDir }: GitLayout, env: Environment): string[] {
  makeFolders([hooksDir, ...gitDirs.map((gitDir) => join(gitDir, 'vralphy'))]);
  const everyGitDir = gitDirs.flatMap((gitDir) => [gitDir, ...nestedGitDirs(gitDir)]);
  const pointer = join(repository, '.git');
  return [
    // Husky's hooks are stubs in `.husky/_`, which run the scripts one folder up.
    basename(hooksDir) === '_' && dirname(hooksDir) !== repository ? dirname(hooksDir) : hooksDir,
    ...(statSync(pointer, { throwIfNoEntry: false })?.isFile() ? [pointer] : []),
    ...everyGitDir.flatMap((gitDir) => IN_EACH_GIT_DIR.map((name) => join(gitDir, name))),
    // All the other worktrees in one rule. This one's own folder is nearer, and stays writable.
    ...gitDirs.map((gitDir) => join(gitDir, 'worktrees')),
    userFolder(env, 'GIT_CONFIG_GLOBAL', '.gitconfig'),
    join(userFolder(env, 'XDG_CONFIG_HOME', '.config'), 'git'),
  ];
}

/** Those of submodules. A submodule's name may hold slashes. */
function nestedGitDirs(gitDir: string): string[] {
  const below = (folder: string): string[] =>
    subfolders(folder).flatMap((path) =>
      existsSync(join(path, 'HEAD')) ? [path, ...nestedGitDirs(path)] : below(path),
    );
  return below(join(gitDir, 'modules'));
}

function subfolders(folder: string): string[] {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => join(folder, entry.name));
}
