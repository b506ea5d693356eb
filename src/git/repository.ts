// A repository as a whole: making one, and its settings.

import { join } from 'node:path';
import type { Environment } from '../system/command.ts';
import { Git, NO_HOOKS } from './git.ts';

export async function initRepository(top: string, env: Environment, branch?: string): Promise<Git> {
  const git = new Git({ top, gitDir: join(top, '.git') }, env);
  await git.run(['init', '--quiet', ...(branch ? [`--initial-branch=${branch}`] : [])]);
  return git;
}

export async function commitEverything(git: Git, subject: string): Promise<void> {
  await git.run(['add', '.']);
  await git.run(['commit', '--quiet', '--message', subject]);
}

export function gitVersion(git: Git): Promise<string> {
  return git.run(['--version']);
}

/** As `Name <address>`. */
export async function authorOf(git: Git): Promise<string> {
  return (await git.run(['var', 'GIT_AUTHOR_IDENT'])).replace(/>.*/, '>');
}

export function readSetting(git: Git, key: string): Promise<string | null> {
  return git.query(['config', '--get', key]);
}

export async function writeSetting(git: Git, key: string, value: string): Promise<void> {
  await git.attempt(['config', key, value]);
}

/** The top folder of each, the main checkout first. */
export async function listWorktrees(git: Git): Promise<string[]> {
  const listing = await git.run(['worktree', 'list', '--porcelain']);
  return [...listing.matchAll(/^worktree (.+)$/gm)].map(([, top = '']) => top);
}

/** Makes the files in the top folder, which has no `.git` just now, the one commit of a new repository. */
export async function commitAsNewRepository(git: Git): Promise<void> {
  const identity = ['-c', 'user.name=vralphy', '-c', 'user.email=vralphy@localhost', '-c', 'commit.gpgSign=false'];
  await git.run(['init', '--quiet', '--template=']);
  await git.attempt(['add', '--all', '--ignore-errors']);
  await git.attempt([...NO_HOOKS, ...identity, 'commit', '--quiet', '--allow-empty', '--message', 'The product']);
}
