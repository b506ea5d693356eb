// Branches and other refs.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gist } from '../formats/wording.ts';
import { stdoutSync } from '../system/capture.ts';
import type { Git } from './git.ts';
import { gitFailed, NO_HOOKS } from './git.ts';
import { isAncestor, pathsChangedBy, refOf } from './history.ts';
import { addToIndex, unstage } from './staging.ts';
import { followSubmodules } from './submodules.ts';

export function branchTip(git: Git, branch: string): Promise<string | null> {
  return git.resolve(`refs/heads/${branch}`);
}

export async function isBranchName(git: Git, name: string): Promise<boolean> {
  return !name.startsWith('-') && (await git.query(['check-ref-format', '--branch', name])) === name;
}

/** Returns what a `post-checkout` hook said if it failed. git reports that as its own failure, but has switched by then. */
export async function switchBranch(git: Git, name: string, { isNew }: { isNew: boolean }): Promise<string | null> {
  const flags = isNew ? ['--no-track', '--create'] : ['--no-guess'];
  const { exitCode, stderr } = await git.attempt(['switch', '--quiet', ...flags, name]);
  if (exitCode === 0) return null;
  if ((await git.currentBranch()) !== name) throw gitFailed('switch', stderr);
  return stderr;
}

/** A branch that is checked out somewhere stays, since git refuses to delete it. */
export async function deleteBranch(git: Git, name: string): Promise<void> {
  await git.attempt(['branch', '--quiet', '--delete', '--force', name]);
}

/** Creates a branch at the commit, or moves it forward to there. A branch that has other commits stays as it is. */
export async function createOrFastForward(git: Git, branch: string, commit: string): Promise<void> {
  const quiet = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  await git.attempt([...NO_HOOKS, 'fetch', ...quiet, '.', `${commit}:refs/heads/${branch}`]);
}

/** Moves the current branch, its files and its submodules forward to the commit. Returns why git refused, else `null`. */
export async function fastForward(git: Git, commit: string): Promise<string | null> {
  // Whatever the user's settings say, their changes are never stashed and their ignored files are never overwritten.
  const safely = ['--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  const before = await git.head();
  const { exitCode, stderr } = await git.attempt([...NO_HOOKS, 'merge', '--quiet', ...safely, commit]);
  if (exitCode !== 0) return gist(stderr.replace(/^(Please|Aborting).*|^error: /gm, ''), 300);
  await followSubmodules(git, before);
  return null;
}

/** Completes a fast-forward that was cut off, where that overwrites nothing. Returns whether the commit has landed. */
export async function finishFastForward(git: Git, commit: string): Promise<boolean> {
  if (await isAncestor(git, commit, 'HEAD')) {
    await followSubmodules(git, `${commit}~`);
    return true;
  }
  if ((await git.resolve(`${commit}~`)) !== (await git.resolve('HEAD'))) return false;
  const paths = await pathsChangedBy(git, commit);
  // git accepts an index that has each file either as it was or as it is to be.
  await addToIndex(git, paths);
  if ((await fastForward(git, commit)) === null) return true;
  await unstage(git, paths);
  return false;
}

/** Names what is checked out, for code that cannot await. The name is good only for comparing with an earlier one. */
export function checkedOutNow(git: Git): string {
  const ref = /^ref: (.+)/.exec(readFileSync(join(git.gitDir, 'HEAD'), 'utf8'))?.[1] ?? '';
  // That name means that the refs are in a reftable, which only git can read.
  return ref === 'refs/heads/.invalid' ? stdoutSync(git.command(['branch', '--show-current'])) : ref;
}

export async function setRef(git: Git, ref: string, commit: string): Promise<void> {
  await git.run(['update-ref', ref, commit]);
}

export async function deleteRef(git: Git, ref: string): Promise<void> {
  await git.run(['update-ref', '-d', ref]);
}

/** Whether any ref leads to the commit. */
export async function isReachable(git: Git, commit: string): Promise<boolean> {
  return (await git.run(['for-each-ref', '--count=1', '--contains', commit])) !== '';
}

/** The plan and reports name these refs, so they are never deleted. */
export const PARKED = 'refs/vralphy/parked/';

export async function newestParkedRef(git: Git, taskId: string): Promise<string | null> {
  const newest = ['for-each-ref', '--count=1', '--sort=-version:refname', '--format=%(refname)'];
  return (await git.run([...newest, PARKED + taskId])) || null;
}

/** The lock files that a killed git may have left, any of which stops every later one. */
export async function lockFiles(git: Git, branch: string | null): Promise<string[]> {
  const names = ['index', 'HEAD', 'ORIG_HEAD', 'reftable/tables.list', refOf({ branch })];
  return (await git.run(['rev-parse', ...names.flatMap((name) => ['--git-path', `${name}.lock`])])).split('\n');
}
