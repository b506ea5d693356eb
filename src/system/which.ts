import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Environment } from './command.ts';

/** The absolute path of the program that `name` would start, or `null`. A name with a folder in it is not looked up. */
export function findProgram(name: string, env: Environment): string | null {
  const folders = basename(name) === name ? pathFolders(env) : ['.'];
  return folders.map((folder) => resolve(folder, name)).find(isProgram) ?? null;
}

export function pathFolders(env: Environment): string[] {
  return (env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
