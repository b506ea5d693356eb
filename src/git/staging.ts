// The index and the files of a work tree. Paths are from the top of the repository.

import { cpSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bestEffort } from '../errors.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { statOf } from '../system/file-contents.ts';
import type { Git } from './git.ts';
import { NO_HOOKS } from './git.ts';
import { stagingRules } from './modes-and-case.ts';

const SEPARATE_INDEX = 'vralphy-index';

/** Stages additions, changes and deletions by name, without the scan that `git add` makes. */
export async function addToIndex(git: Git, paths: readonly string[]): Promise<void> {
  const rulesFor = stagingRules(git);
  const gone: string[] = [];
  const bySettings = new Map<string, string[]>();
  for (const path of paths) {
    const { settings, isRenamed } = rulesFor(path);
    const key = JSON.stringify(settings);
    if (!bySettings.has(key)) bySettings.set(key, []);
    // git refuses to look behind a link, even to see that the files of the folder that it replaced have gone.
    (isRenamed || isBehindLink(git, path) ? gone : bySettings.get(key))?.push(path);
  }
  await removeFromIndex(git, gone);
  for (const [key, group] of bySettings) await updateIndex(git, '--remove', group, JSON.parse(key));
}

export function removeFromIndex(git: Git, paths: readonly string[]): Promise<void> {
  return updateIndex(git, '--force-remove', paths);
}

/** Stages every change to a tracked file. */
export async function addTracked(git: Git): Promise<void> {
  await git.run(['add', '--update']);
}

/** Stages only these files on top of HEAD, in a separate index. Whatever the user has staged stays as it is. */
export async function stageSeparately(git: Git, files: readonly ChangedFile[]): Promise<void> {
  const usual = join(git.gitDir, 'index');
  removeSeparateIndex(git);
  // A copy knows the size and time of each file, which spares git from reading them all again.
  if (existsSync(usual)) cpSync(usual, join(git.gitDir, SEPARATE_INDEX), { preserveTimestamps: true });
  const other = withSeparateIndex(git);
  await other.run(['read-tree', ...((await git.resolve('HEAD')) ? ['--reset', 'HEAD'] : ['--empty'])]);
  const pathsOf = (isDeleted: boolean) =>
    files.flatMap(({ path, status }) => ((status === 'deleted') === isDeleted ? path : []));
  // After `git rm --cached`, an ignored file counts as deleted although it is still there.
  await removeFromIndex(other, pathsOf(true));
  await addToIndex(other, pathsOf(false));
}

/** The same repository, with the index that `stageSeparately` fills. */
export function withSeparateIndex(git: Git): Git {
  return git.withIndex(join(git.gitDir, SEPARATE_INDEX));
}

export function removeSeparateIndex(git: Git): void {
  for (const name of [SEPARATE_INDEX, `${SEPARATE_INDEX}.lock`]) rmSync(join(git.gitDir, name), { force: true });
}

/** Takes the marks `skip-worktree` and `assume-unchanged` off these files. git takes off only one kind in each call. */
export async function stopOverlooking(git: Git, paths: readonly string[]): Promise<void> {
  for (const flag of paths.length > 0 ? ['--no-skip-worktree', '--no-assume-unchanged'] : [])
    await git.run(['update-index', flag, '-z', '--stdin'], `${paths.join('\0')}\0`);
}

export function writeTree(git: Git): Promise<string> {
  return git.run(['write-tree']);
}

export async function unstageAll(git: Git): Promise<void> {
  await git.run(['reset', '--quiet']);
}

/** An ignored file that was added by force stays marked for adding, since it would otherwise drop out of the work. */
export async function unstageAllButForced(git: Git): Promise<void> {
  const forced = await ignoredFilesInIndex(git);
  await unstageAll(git);
  await markForAdding(
    git,
    forced.filter((path) => statOf(join(git.top, path))),
  );
}

/** Gives these files in the index the text that they have in a commit, by default HEAD. */
export function unstage(git: Git, paths: readonly string[], commit?: string): Promise<void> {
  return git.runOnPaths(['reset', '--quiet', ...(commit ? [commit] : [])], paths);
}

/** Overwrites these files with their text in HEAD. */
export function restoreFiles(git: Git, paths: readonly string[]): Promise<void> {
  return git.runOnPaths([...NO_HOOKS, 'checkout', '--quiet', 'HEAD'], paths);
}

/** Makes files hold what is staged for them. */
export function restoreStaged(git: Git, paths: readonly string[]): Promise<void> {
  return git.runOnPaths([...NO_HOOKS, 'checkout', '--quiet'], paths);
}

/** Undoes the changes that `tree` holds, in the index and in the files. Other changes stay. */
export async function undoChangesIn(git: Git, tree: string): Promise<void> {
  await git.run(['read-tree', '-m', '-u', tree, 'HEAD']);
}

/** The files whose content differs from the index. Unlike a status, this ignores line ends that git would convert. */
export function filesWithUnstagedEdits(git: Git): Promise<string[]> {
  return git.paths('diff', '--name-only', '--no-relative', '--no-renames');
}

export function trackedFiles(git: Git): Promise<string[]> {
  return git.paths('ls-files');
}

async function updateIndex(
  git: Git,
  removal: '--remove' | '--force-remove',
  paths: readonly string[],
  settings: string[] = [],
): Promise<void> {
  if (paths.length > 0)
    await git.run(
      [...settings, 'update-index', '--add', removal, '--replace', '-z', '--stdin'],
      `${paths.join('\0')}\0`,
    );
}

function isBehindLink(git: Git, path: string): boolean {
  const folder = dirname(path);
  return folder !== '.' && (statOf(join(git.top, folder))?.isSymbolicLink() || isBehindLink(git, folder));
}

function ignoredFilesInIndex(git: Git): Promise<string[]> {
  return git.paths('ls-files', '--cached', '--ignored', '--exclude-standard');
}

/** Has git list these files as new, even if it ignores them, without staging their text. */
function markForAdding(git: Git, paths: readonly string[]): Promise<void> {
  return git.runOnPaths(['add', '--intent-to-add', '--force'], paths);
}

/** Everything that is not in the index, ignored or not. A folder that holds no file of the index is one entry, ending in `/`. */
export function pathsOutsideIndex(git: Git): Promise<string[]> {
  return git.paths('ls-files', '--others', '--directory');
}

/** The files at or under these paths that are not in the index. */
export async function filesOutsideIndex(git: Git, paths: readonly string[]): Promise<string[]> {
  return paths.length === 0 ? [] : git.paths('ls-files', '--others', '--', ...paths.map((path) => `:(literal)${path}`));
}

/** Whether a rule of git's ignores this path, whether or not it exists. */
export async function isIgnored(git: Git, path: string): Promise<boolean> {
  return (await git.query(['check-ignore', '--quiet', '--no-index', `./${path}`])) !== null;
}

/** Makes these paths, in the index and in the files, as HEAD has them. */
export async function restoreOrRemove(git: Git, paths: readonly string[]): Promise<void> {
  const inHead = new Set(await git.paths('ls-tree', '-r', '--name-only', 'HEAD'));
  const others = paths.filter((path) => !inHead.has(path));
  await removeFromIndex(git, others);
  for (const path of others) bestEffort(() => rmSync(join(git.top, path), { force: true }));
  await restoreFiles(
    git,
    paths.filter((path) => inHead.has(path)),
  );
}
