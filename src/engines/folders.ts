import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../system/command.ts';
import { homeOf } from '../system/sandbox/caches.ts';

/** The top of the git work tree that holds a folder, or `null` outside git. */
export function workTreeOf(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : workTreeOf(dirname(folder));
}

/** The folder that a variable names, or else its usual place under the user's home. */
export function userFolder(env: Environment, variable: string, usualPlace: string): string {
  return env[variable] || join(homeOf(env), usualPlace);
}
