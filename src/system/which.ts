import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Environment } from './command.ts';

const WINDOWS = process.platform === 'win32';

/** The absolute path of the program that `name` would start, or `null`. A name with a folder in it is not looked up. */
export function findProgram(name: string, env: Environment): string | null {
  const folders = basename(name) === name ? pathFolders(env) : ['.'];
  const candidates = folders.flatMap((folder) => spellings(name, env).map((file) => resolve(folder, file)));
  return candidates.find(isProgram) ?? null;
}

export function pathFolders(env: Environment): string[] {
  return (variable(env, 'PATH') ?? '').split(delimiter).filter((folder) => folder !== '');
}

function spellings(name: string, env: Environment): string[] {
  if (!WINDOWS) return [name];
  const extensions = (variable(env, 'PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  const hasOne = extensions.some((extension) => name.toLowerCase().endsWith(extension));
  return hasOne ? [name] : extensions.map((extension) => name + extension);
}

/** Windows ignores letter case in the names of variables, and usually spells one of them `Path`. */
function variable(env: Environment, name: string): string | undefined {
  return WINDOWS ? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] : env[name];
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
