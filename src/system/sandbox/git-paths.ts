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

/** Paths to keep read-only: writing them could make a later git run the writer's code, or alter vralphy's records. */
export function protectedGitPaths({ repository, gitDirs, hooksDir }: GitLayout, env: Environment): string[] {
  makeFolders([hooksDir, ...gitDirs.map((gitDir) => join(gitDir, 'vralphy'))]);
  const everyGitDir = gitDirs.flatMap((gitDir) => [gitDir, ...nestedGitDirs(gitDir)]);
  const pointer = join(repository, '.git');
  return [
    // Husky's hooks are stubs in `.husky/_`, which run the scripts one folder up.
    basename(hooksDir) === '_' && dirname(hooksDir) !== repository ? dirname(hooksDir) : hooksDir,
    ...(statSync(pointer, { throwIfNoEntry: false })?.isFile() ? [pointer] : []),
    ...everyGitDir.flatMap((gitDir) => IN_EACH_GIT_DIR.map((name) => join(gitDir, name))),
    // One rule covers all the other worktrees. This worktree's own folder has a nearer rule, and stays writable.
    ...gitDirs.map((gitDir) => join(gitDir, 'worktrees')),
    userFolder(env, 'GIT_CONFIG_GLOBAL', '.gitconfig'),
    join(userFolder(env, 'XDG_CONFIG_HOME', '.config'), 'git'),
  ];
}

/** The git folders of submodules. A submodule's name may hold slashes. */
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
