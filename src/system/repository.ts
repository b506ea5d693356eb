import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from './command.ts';
import { readIfPresent } from './files.ts';

/** What git leaves in the environment of a hook or an alias. It would mislead every other git command. */
export const LEFT_BY_GIT = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|\w+_PATHSPECS)$/;

export interface Repository {
  top: string;
  /** This checkout's own git folder: each linked worktree has one. */
  gitDir: string;
}

/** Finds the repository by looking at the files, without starting git. */
export function locateRepository(folder: string): Repository | null {
  const marker = join(folder, '.git');
  const stats = statSync(marker, { throwIfNoEntry: false });
  // Some sandboxes leave empty `.git` folders behind. git ignores those too.
  if (stats?.isDirectory() && existsSync(join(marker, 'HEAD'))) return { top: folder, gitDir: marker };
  const link = stats?.isFile() && /^gitdir: (.+)$/m.exec(readFileSync(marker, 'utf8'))?.[1];
  if (link) return { top: folder, gitDir: resolve(folder, link.trim()) };
  return dirname(folder) === folder ? null : locateRepository(dirname(folder));
}

/** The top of the work tree that holds a folder or, outside git, that folder. */
export function topOf(folder: string): string {
  return locateRepository(folder)?.top ?? folder;
}

/** The git folder that all of a repository's worktrees share. */
export function commonDirOf({ gitDir }: Repository): string {
  return resolve(gitDir, readIfPresent(join(gitDir, 'commondir'))?.trim() ?? '.');
}

export function isLinkedWorktree({ gitDir }: Repository): boolean {
  return existsSync(join(gitDir, 'commondir'));
}

/** Adds settings, each a key and a value, that override git's config files. */
export function withGitSettings(env: Environment, settings: readonly string[][]): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}
