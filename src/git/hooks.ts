// A worktree's HEAD is detached, but hooks must see the branch that a commit is for: they read tickets from its name, or
// refuse commits to `main`. The real branch may not move until the commit has been compared with what was checked.
//
// So the commit is made through a temporary git folder. It shares the objects, the settings, the index and the files,
// and has a copy of the refs in which HEAD is on the branch. A kill leaves only that folder, which nothing else reads.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { duplicate } from '../system/file-contents.ts';
import { namesInFolder, readIfPresent, writeWhole } from '../system/files.ts';
import { commonDirOf } from '../system/repository.ts';
import { isInstalled } from './file-kinds.ts';
import { type Git, NO_HOOKS, REFLOG_MARK } from './git.ts';

/** The folders in a git folder that hold refs, or the state of one checkout. */
const NOT_SHARED = /^(refs|logs|reftable|worktrees|rebase-.*|sequencer|for-hooks)$/;

/** The checkout whose branch a commit is for. */
export interface CommitTarget {
  git: Git;
  branch: string | null;
}

const branchFileOf = (git: Git) => join(git.gitDir, 'vralphy', 'branch-for-hooks');

export const branchOf = ({ git, branch }: CommitTarget) => branch ?? readIfPresent(branchFileOf(git));

/** For a CI job, whose checkout is detached although its commits are for a branch. */
export function setBranchForHooks(checkout: Git, branch: string): void {
  writeWhole(branchFileOf(checkout), branch);
}

/** Lets `commit` run as it would in the target's checkout, and then moves the worktree's HEAD to the result. */
export async function asIfOnBranch<Result>(
  git: Git,
  target: CommitTarget,
  commit: (git: Git) => Promise<Result>,
): Promise<Result> {
  const hooksDir = await provideHooks(target.git, git.top);
  const folder = join(git.gitDir, 'for-hooks');
  const remove = () => rmSync(folder, { recursive: true, force: true });
  const onBranch = git.withGitDir(folder);
  const hasHooks = [hooksDir, await git.hooksDir()].flatMap(namesInFolder).some((name) => !name.endsWith('.sample'));
  if (!hasHooks) return commit(git);
  remove();
  try {
    await makeGitDir(git, { folder, hooksDir, top: git.top }, branchOf(target));
    const result = await commit(onBranch);
    await git.run([...NO_HOOKS, 'update-ref', '-m', `${REFLOG_MARK}: commit`, 'HEAD', await onBranch.head()]);
    return result;
  } finally {
    remove();
  }
}

/**
 * Gives `ask` a repository that is on the target's branch, and whose refs and index are thrown away afterwards. With
 * `isInCopy` so are its files, which are those of HEAD.
 */
export async function inTrial<Result>(
  git: Git,
  target: CommitTarget,
  { isInCopy = false },
  ask: (git: Git) => Promise<Result>,
): Promise<Result> {
  const hooksDir = await (git.top === target.git.top ? git.hooksDir() : provideHooks(target.git, git.top));
  const folder = join(git.gitDir, 'for-hooks');
  const top = isInCopy ? mkdtempSync(join(tmpdir(), 'vralphy-hooks-')) : git.top;
  const trial = git.inGitDir(folder, top);
  const index = join(git.gitDir, 'index');
  rmSync(folder, { recursive: true, force: true });
  try {
    await makeGitDir(git, { folder, hooksDir, top }, branchOf(target));
    if (!isInCopy && existsSync(index)) cpSync(index, join(folder, 'index'), { preserveTimestamps: true });
    if (isInCopy && (await git.resolve('HEAD'))) await trial.run([...NO_HOOKS, 'read-tree', '--reset', '-u', 'HEAD']);
    return await ask(trial);
  } finally {
    for (const path of isInCopy ? [folder, top] : [folder]) rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Returns the folder from which a worktree runs the checkout's hooks. Committed hooks run from the worktree's own copy,
 * as they may find the project by their own path. What git ignores among them, such as `.husky/_`, is copied there.
 */
export async function provideHooks(checkout: Git, top: string): Promise<string> {
  const hooksDir = await checkout.hooksDir();
  // Husky's hooks are stubs in `.husky/_`, which run the scripts one folder up.
  const scripts = relative(checkout.top, basename(hooksDir) === '_' ? dirname(hooksDir) : hooksDir);
  if (!existsSync(hooksDir) || /^(\.\.|\.git)?(\/|$)/.test(scripts)) return hooksDir;
  // A copy of hooks that came with a package would count as a change to the worktree's own packages.
  if (isInstalled(checkout.top, scripts)) return hooksDir;
  const list = (...flags: string[]) => checkout.paths('ls-files', ...flags, '--', `:(literal)${scripts}`);
  for (const path of await list('--others', '--ignored', '--exclude-standard'))
    duplicate(join(checkout.top, path), join(top, path), { mayLink: false });
  const changes = await checkout.run(['status', '--porcelain', '--untracked-files', '--', `:(literal)${scripts}`]);
  return changes === '' && (await list()).length > 0 ? join(top, relative(checkout.top, hooksDir)) : hooksDir;
}

async function makeGitDir(
  git: Git,
  { folder, hooksDir, top }: Record<'folder' | 'hooksDir' | 'top', string>,
  branch: string | null,
): Promise<void> {
  const common = commonDirOf(git);
  const [head, format, refs] = await Promise.all([
    git.resolve('HEAD'),
    git.run(['rev-parse', '--show-object-format']),
    git.run(['for-each-ref', '--format=%(objectname) %(refname)']),
  ]);
  const ref = `refs/heads/${branch}`;
  const write = (name: string, lines: string[]) =>
    writeFileSync(join(folder, name), lines.map((line) => `${line}\n`).join(''));
  mkdirSync(join(folder, 'refs'), { recursive: true });
  for (const entry of readdirSync(common, { withFileTypes: true })) {
    const isShared = entry.isFile() ? entry.name === 'shallow' : !NOT_SHARED.test(entry.name);
    if (isShared) symlinkSync(join(common, entry.name), join(folder, entry.name));
  }
  write('HEAD', [branch === null ? `${head}` : `ref: ${ref}`]);
  const others = refs.split('\n').filter((line) => line && !line.endsWith(` ${ref}`));
  write('packed-refs', [...others, ...(head ? [`${head} ${branch === null ? 'refs/vralphy/head' : ref}`] : [])]);
  write('config', [
    '[include]',
    ...[join(common, 'config'), join(git.gitDir, 'config.worktree')].map((path) => `path = ${JSON.stringify(path)}`),
    '[core]',
    'repositoryFormatVersion = 1',
    'bare = false',
    // The other half of a split index would be written to this folder, and deleted with it.
    'splitIndex = false',
    'sparseCheckout = false',
    'fsmonitor = false',
    `worktree = ${JSON.stringify(top)}`,
    `hooksPath = ${JSON.stringify(hooksDir)}`,
    '[extensions]',
    `objectFormat = ${format}`,
  ]);
  for (const name of namesInFolder(git.gitDir).filter((one) => one.startsWith('sharedindex.')))
    symlinkSync(join(git.gitDir, name), join(folder, name));
}
