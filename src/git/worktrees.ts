// Linked worktrees.

import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { oneAtATime } from '../kernel/one-at-a-time.ts';
import { statOf } from '../system/file-contents.ts';
import { namesInFolder, readIfPresent } from '../system/files.ts';
import { commonDirOf, locateRepository, type Repository } from '../system/repository.ts';
import { contains } from '../system/sandbox/rules.ts';
import type { Git } from './git.ts';
import { NO_HOOKS } from './git.ts';
import { resettingModes } from './modes-and-case.ts';
import { keepSubmoduleCommits, movingSubmodules } from './submodules.ts';

/** git reads every worktree's record as it adds one, and fails on a half-written one, so they are added in turn. */
const inTurn = oneAtATime();

export type WorktreeStart = { commit: string } | { branch: string } | { newBranch: string; commit: string };

export async function addWorktree(git: Git, top: string, start: WorktreeStart): Promise<void> {
  // Forcing twice takes over the record of a worktree whose folder was deleted, even a locked one.
  const args =
    'newBranch' in start
      ? ['-b', start.newBranch, top, start.commit]
      : 'branch' in start
        ? [top, start.branch]
        : ['--force', '--force', '--detach', top, start.commit];
  await inTurn(() => git.run([...NO_HOOKS, 'worktree', 'add', '--quiet', '--no-checkout', ...args]));
  const worktree = git.within(top);
  if (!worktree) return;
  includeAllFiles(worktree);
  // git-crypt looks for its keys in each worktree's own git folder, and its filter fails without them.
  const keys = join(git.gitDir, 'git-crypt');
  if (existsSync(keys)) symlinkSync(relative(worktree.gitDir, keys), join(worktree.gitDir, 'git-crypt'));
  if ('branch' in start || 'newBranch' in start) await worktree.run([...NO_HOOKS, 'reset', '--quiet', '--hard']);
}

/** A worktree inherits the patterns of a sparse checkout. After this, its next checkout writes every file. */
export function includeAllFiles({ gitDir }: Repository): void {
  const patterns = join(gitDir, 'info', 'sparse-checkout');
  if (existsSync(patterns)) writeFileSync(patterns, '/*\n');
}

/** Removes the locks that a killed git has left in a worktree that nothing is using. */
export function removeLocks({ gitDir }: Repository): void {
  const locks = ['{index,HEAD}.lock', 'modules/**/{index,HEAD,config}.lock'];
  for (const lock of globSync(locks, { cwd: gitDir, dot: true, ignore: ['**/objects/**'] })) rmSync(join(gitDir, lock));
}

/**
 * Links the worktrees under `home` to a repository that has been moved. `git worktree repair` would also take over the
 * worktrees of a repository that this one is a copy of, and would miss their submodules.
 */
export function relinkWorktrees(repository: Repository, home: string): void {
  const records = join(commonDirOf(repository), 'worktrees');
  for (const name of namesInFolder(records)) {
    const gitDir = join(records, name);
    const top = dirname(resolve(gitDir, readIfPresent(join(gitDir, 'gitdir'))?.trim() ?? '.'));
    const old = contains(home, top) && existsSync(join(top, '.git')) ? locateRepository(top)?.gitDir : null;
    if (!old || existsSync(old)) continue;
    relinkSubmodules(top, old, gitDir);
    writeFileSync(join(top, '.git'), `gitdir: ${gitDir}\n`);
  }
}

function relinkSubmodules(top: string, oldGitDir: string, newGitDir: string): void {
  for (const [, path = ''] of readIfPresent(join(top, '.gitmodules'))?.matchAll(/^\s*path\s*=\s*(.+)$/gm) ?? []) {
    const folder = join(top, path);
    const old = statOf(join(folder, '.git'))?.isFile() ? locateRepository(folder)?.gitDir : null;
    const gitDir = old && join(newGitDir, relative(oldGitDir, old));
    const config = gitDir && readIfPresent(join(gitDir, 'config'));
    if (!config) continue;
    const setting = `worktree = ${JSON.stringify(folder)}`;
    writeFileSync(
      join(gitDir, 'config'),
      config.replace(/\bworktree = .*/, () => setting),
    );
    writeFileSync(join(folder, '.git'), `gitdir: ${gitDir}\n`);
    relinkSubmodules(folder, oldGitDir, newGitDir);
  }
}

/** A worktree that the user has locked is refused. One whose folder has gone is forgotten. */
export async function removeWorktree(git: Git, top: string): Promise<void> {
  const worktree = git.within(top);
  if (worktree) await keepSubmoduleCommits(worktree);
  const removal = ['worktree', 'remove', '--force', top];
  await (existsSync(top) ? git.run(removal) : git.attempt(removal));
}

/** Deletes a worktree in whatever state a crash has left it. */
export async function destroyWorktree(git: Git, top: string): Promise<void> {
  await git.attempt(['worktree', 'remove', '--force', '--force', top]);
  rmSync(top, { recursive: true, force: true });
}

export function isWorktree(top: string): boolean {
  const repository = existsSync(top) ? locateRepository(top) : null;
  return repository?.top === top && existsSync(repository.gitDir);
}

/** The top folder of the worktree that has the branch checked out, if one has. */
export async function worktreeOfBranch(git: Git, branch: string): Promise<string | null> {
  return (await git.run(['branch', '--list', '--format=%(worktreepath)', branch])) || null;
}

export function headOfWorktree(git: Git, top: string): Promise<string | null> {
  return git.query(['-C', top, 'rev-parse', 'HEAD']);
}

const DETACH = [...NO_HOOKS, 'checkout', '--quiet', '--detach'];

/** Checks out a commit and carries uncommitted changes along. Returns what git said if they are in the way, else `null`. */
export async function detachAt(git: Git, commit: string): Promise<string | null> {
  const { exitCode, stderr } = await git.attempt([...DETACH, commit]);
  return exitCode === 0 ? null : stderr;
}

/** Checks out a commit with its submodules, and throws away every change to a tracked file. */
export async function resetTo(git: Git, commit: string): Promise<void> {
  await movingSubmodules(git, () => git.run([...resettingModes(git), ...DETACH, '--force', commit]));
}
