import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../system/command.ts';
import { homeOf } from '../system/command.ts';

/** The top of the git work tree that holds a folder, or `null` outside git. */
export function workTreeOf(folder: string): string | null {
  const git = join(folder, '.git');
  // Codex's sandbox puts an empty `.git` folder in a project that has none.
  if (statSync(git, { throwIfNoEntry: false })?.isFile() || existsSync(join(git, 'HEAD'))) return folder;
  return dirname(folder) === folder ? null : workTreeOf(dirname(folder));
}

/** The folder that a variable names, or else its usual place under the user's home. */
export function userFolder(env: Environment, variable: string, usualPlace: string): string {
  return env[variable] || join(homeOf(env), usualPlace);
}
