// Invariant: while the checks run in a worktree, it holds what a fresh clone of the staged tree would hold after `setup`
// and `copy`. All else is moved to a folder beside the worktree, and is moved back afterwards, even after a crash.
// In the user's checkout, only an agent's new source that git ignores is moved.

import { cpSync, existsSync, lutimesSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { repositoryOf } from '../config/project.ts';
import { codeOf } from '../errors.ts';
import { isWithin, OWN_PATHS } from '../formats/layout.ts';
import { listed, paragraphs } from '../formats/wording.ts';
import { isWrittenSource, mayHoldSource } from '../git/file-kinds.ts';
import type { Git } from '../git/git.ts';
import { filesOutsideIndex, pathsOutsideIndex } from '../git/staging.ts';
import type { Failure } from '../kernel/ports.ts';
import { duplicate, fingerprint, statOf } from '../system/file-contents.ts';
import { readStored, writeWhole } from '../system/files.ts';
import { providedPaths, readRecord } from './set-up/record.ts';
import type { Workspace } from './workspace.ts';

export type Tree = Pick<Workspace, 'setup'> & { git: Git };

/** `hidden` has paths from the top of the repository. A folder ends in `/`. */
export async function withOnlyStagedFiles<Result>(
  tree: Tree,
  run: (hidden: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const { top } = tree.git;
  unhideFiles(top);
  const ownPaths = OWN_PATHS.map((path) => repositoryOf(tree.setup).prefix + path);
  const { checkout, copied } = readRecord(tree.git);
  const edited = Object.keys(copied).filter(
    (path) => !isWithin(path, ownPaths) && statOf(join(top, path)) && fingerprint(top, path) !== copied[path],
  );
  const hidden = [...edited, ...(await strayPaths(tree))];
  try {
    for (const path of hidden) move(resolve(top, path), resolve(hidingPlaceOf(top), path));
    // A fresh clone would get the user's version of a copied file, and not the agent's.
    for (const path of edited)
      if (checkout && statOf(join(checkout, path)))
        duplicate(join(checkout, path), join(top, path), { mayLink: false });
    return await run(hidden);
  } finally {
    unhideFiles(top);
  }
}

/** For the user's checkout. `ignored` are the files and folders that git ignores and that were not there before the run. */
export async function withoutIgnoredSource<Result>(
  git: Git,
  ignored: readonly string[],
  run: (hidden: readonly string[]) => Promise<Result>,
): Promise<Result> {
  const { top } = git;
  const files = await filesOutsideIndex(
    git,
    ignored.filter((path) => mayHoldSource(top, path)),
  );
  const hidden = files.filter((path) => isWrittenSource(top, path));
  try {
    for (const path of hidden) move(join(top, path), join(hidingPlaceIn(git), path));
    return await run(hidden);
  } finally {
    unhideSource(git);
  }
}

export function unhideSource(git: Git): void {
  unhideFiles(git.top, hidingPlaceIn(git));
}

/** Nothing may be written beside the user's checkout. */
function hidingPlaceIn({ gitDir }: Git): string {
  return join(gitDir, 'vralphy', 'hidden');
}

/** What is neither staged nor provided by set-up. Nothing within `spared` counts. */
export async function strayPaths(tree: Tree, spared: readonly string[] = [planOf(tree)]): Promise<string[]> {
  const provided = [...spared, ...providedPaths(tree)];
  return (await pathsOutsideIndex(tree.git)).flatMap((path) => withoutProvided(tree.git.top, path, provided));
}

function planOf({ setup }: Tree): string {
  return repositoryOf(setup).prefix + setup.planSource.path;
}

export function unhideFiles(top: string, folder = hidingPlaceOf(top)): void {
  const { added = [], replaced = [] } = readStored<StandIns>(standInsFileOf(folder)) ?? {};
  for (const path of added) rmSync(join(top, path), { recursive: true, force: true });
  if (added.length > 0) writeWhole(standInsFileOf(folder), JSON.stringify({ added: [], replaced }));
  if (existsSync(folder)) moveBack(folder, top);
  rmSync(folder, { recursive: true, force: true });
  // Compilers trust modification times, and would keep what they built from the stand-ins.
  for (const path of replaced) if (statOf(join(top, path))) lutimesSync(join(top, path), new Date(), new Date());
  rmSync(standInsFileOf(folder), { force: true });
}

/** What is at the `added` paths is to be removed. The real files of those that are `replaced` are hidden. */
interface StandIns {
  added: string[];
  replaced: string[];
}

/** Clears these paths for stand-ins, which `unhideFiles` removes. Call it once, inside `withOnlyStagedFiles`. */
export function makeWayForStandIns(top: string, paths: readonly string[]): void {
  const folder = hidingPlaceOf(top);
  const replaced = paths.filter((path) => statOf(join(top, path)));
  const note = (added: readonly string[]) => writeWhole(standInsFileOf(folder), JSON.stringify({ added, replaced }));
  note([]);
  for (const path of replaced) move(join(top, path), hiddenPathOf(top, path));
  // Only now is it safe to remove whatever is at each of them.
  note(paths);
}

export function hiddenPathOf(top: string, path: string): string {
  return join(hidingPlaceOf(top), path);
}

function standInsFileOf(hidingPlace: string): string {
  return `${hidingPlace}.stand-ins.json`;
}

/** It is on the worktree's file system, so that moving a large folder costs nothing. */
function hidingPlaceOf(top: string): string {
  return `${top}.hidden`;
}

/** The path itself or, for a folder that holds something provided, its other contents. */
function withoutProvided(top: string, path: string, provided: readonly string[]): string[] {
  if (isWithin(path.replace(/\/$/, ''), provided)) return [];
  if (!provided.some((one) => path.endsWith('/') && one.startsWith(path))) return [path];
  return readdirSync(join(top, path), { withFileTypes: true }).flatMap((entry) =>
    withoutProvided(top, path + entry.name + (entry.isDirectory() ? '/' : ''), provided),
  );
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    // git's folder can be on another file system.
    if (codeOf(error) !== 'EXDEV') throw error;
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    rmSync(from, { recursive: true });
  }
}

/** Where a check has made a file of the same name, the hidden one replaces it. */
function moveBack(from: string, to: string): void {
  if (statOf(from)?.isDirectory() && statOf(to)?.isDirectory()) {
    for (const name of readdirSync(from)) moveBack(join(from, name), join(to, name));
  } else {
    rmSync(to, { recursive: true, force: true });
    move(from, to);
  }
}

/** For a brief: why checks that passed for the agent may have failed for vralphy. */
export function withHiddenFiles(red: Failure, hidden: readonly string[], prefix: string): Failure {
  const mentioned = (path: string) => red.detail.includes(basename(path).replace(/(?<=.)\.[^.]*$/, ''));
  const names = hidden
    .toSorted((a, b) => Number(mentioned(b)) - Number(mentioned(a)))
    .map((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : `/${path}`));
  if (names.length === 0) return red;
  const note = `The checks see only what is committed, as in a fresh clone. They did not see these, or your changes to them, since git ignores them or vralphy leaves them out: ${listed(names, 12)}.
If the work needs one, change the ignore rule or stage it with \`git add --force\`. An empty folder needs a file in it. Secrets and dependencies are never committed.`;
  return { ...red, detail: paragraphs(note, red.detail) };
}

/** What the checks themselves said, of a detail that `withHiddenFiles` may have added to. */
export function withoutHiddenFiles(detail: string): string {
  return detail.replace(/^The checks see only what is committed.*/m, '');
}

/** Hides these paths in a worktree, if they exist. Inside `withOnlyStagedFiles`, they come back even after a kill. */
export async function withHidden<Result>(
  top: string,
  paths: readonly string[],
  run: () => Promise<Result>,
): Promise<Result> {
  const present = paths.filter((path) => statOf(join(top, path)));
  try {
    for (const path of present) move(join(top, path), hiddenPathOf(top, path));
    return await run();
  } finally {
    for (const path of present) if (statOf(hiddenPathOf(top, path))) moveBack(hiddenPathOf(top, path), join(top, path));
  }
}
