import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { type Environment, userFolder } from '../command.ts';
import { readIfPresent } from '../files.ts';
import { makeFolders } from './rules.ts';

export interface GitLayout {
  /** The top of the work tree. */
  repository: string;
  /** The work tree's own git folder, and the common one. */
  gitDirs: readonly string[];
  hooksDir: string;
  /** The top of the user's checkout, where the work tree is a worktree that was made from it. */
  checkout?: string;
  signsCommits?: boolean;
}

/** `commondir` and `gitdir` say where a linked worktree finds the rest. */
const IN_EACH_GIT_DIR = ['hooks', 'config', 'config.worktree', 'commondir', 'gitdir', 'vralphy'];
/** Each is a mount on Linux, and many mounts make every command slow to start. */
const MAX_GUARDED_BRANCHES = 50;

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

/**
 * What a linked worktree must not write: the user's checkout, with its index, its HEAD and the branches. The common
 * git folder itself has to stay writable, since git takes a lock there to delete any ref, as `git stash pop` does.
 */
export function checkoutPaths({ gitDirs: [own, common], checkout }: GitLayout): string[] {
  if (!own || !common || own === common) return [];
  const branchOf = (gitDir: string) => {
    const ref = /^ref: (refs\/heads\/.+)$/m.exec(readIfPresent(join(gitDir, 'HEAD')) ?? '')?.[1];
    return ref ? [join(common, ref)] : [];
  };
  const checkedOut = [common, ...subfolders(join(common, 'worktrees'))].flatMap(branchOf);
  const branches = [...checkedOut, ...filesIn(join(common, 'refs/heads')).slice(0, MAX_GUARDED_BRANCHES)];
  const [ownBranch] = branchOf(own);
  return [
    ...(checkout ? [checkout] : []),
    ...(basename(common) === '.git' ? [dirname(common)] : []),
    ...['index', 'HEAD', 'packed-refs', 'modules'].map((name) => join(common, name)),
    ...branches.filter((path) => path !== ownBranch && !path.endsWith('.lock')),
  ];
}

function filesIn(folder: string): string[] {
  const entries = bestEffort(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );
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
