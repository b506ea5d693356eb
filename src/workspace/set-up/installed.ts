// Finds the folders that hold installed packages, and tells when their content changes.

import { hash } from 'node:crypto';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { statOf } from '../../system/file-contents.ts';

/** What tools write among the packages as they run. */
const CACHE =
  /^(?:__pycache__|\.(?:cache|te?mp|lock|vite.*|astro|package-lock\.json|pnpm-workspace-state.*|DS_Store))$/;
/** Each entry of such a folder is one package, or a folder on the way to some. */
const HOLDS_PACKAGES = /(?:^|\/)(?:@[^/]+|\.pnpm|lib|lib\/(?:python|pypy)[^/]*(?:\/site-packages)?)$/;

/** The `node_modules` folders and virtual environments that these untracked paths are, or are in. */
export function dependencyFolders(top: string, paths: readonly string[]): string[] {
  const isOne = (path: string) => posix.basename(path) === 'node_modules' || isVirtualEnv(join(top, path));
  const outermost = (path: string) =>
    path
      .split('/')
      .map((_, index, parts) => parts.slice(0, index + 1).join('/'))
      .find(isOne);
  return [...new Set(paths.flatMap((path) => outermost(path) ?? []))];
}

export function isVirtualEnv(folder: string): boolean {
  return existsSync(join(folder, 'pyvenv.cfg'));
}

/** A digest of the names, sizes and times of each package's files, by the package's path. */
export function packageDigests(top: string, folders: readonly string[]): Record<string, string> {
  const digests: Record<string, string> = {};
  const visit = (folder: string, inside: string) => {
    for (const name of namesIn(resolve(top, folder, inside))) {
      const path = posix.join(inside, name);
      const file = resolve(top, folder, path);
      if (HOLDS_PACKAGES.test(path) && statOf(file)?.isDirectory()) visit(folder, path);
      else digests[posix.join(folder, path)] = hash('sha1', describe(file), 'base64');
    }
  };
  for (const folder of folders) visit(folder, '');
  return digests;
}

export function changedPackages(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
}

function describe(file: string): string {
  const stats = statOf(file);
  if (stats?.isSymbolicLink()) return readlinkSync(file);
  if (!stats?.isDirectory()) return `${stats?.size} ${stats?.mtimeMs} ${stats?.mode}`;
  return namesIn(file)
    .map((name) => `${name} ${describe(join(file, name))}`)
    .join('\n');
}

function namesIn(folder: string): string[] {
  return (bestEffort(() => readdirSync(folder)) ?? []).filter((name) => !CACHE.test(name));
}
