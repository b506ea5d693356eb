// Links that the checkout has or relies on, made again for a worktree.

import { mkdirSync, readdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { isLockfile } from '../../formats/manifests.ts';
import type { Environment } from '../../system/command.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';
import { contains, realPath } from '../../system/sandbox/rules.ts';
import { privateFolder, type WorktreeFolders } from './record.ts';

const PATH_UPWARD = /(?<![\w./])\.\.(?:\/[\w.@+-]+)+/g;

/**
 * Repeats what `npm link` did in the checkout. A link to the checkout's own code leads to the worktree's. One to
 * another folder is repeated only for a package that the manifest names.
 */
export function linkPackages({ top }: WorktreeFolders, checkout: string, manifests: readonly string[]): void {
  for (const manifest of manifests.filter((path) => /(?:^|\/)package\.json$/.test(path))) {
    const modules = join(dirname(manifest), 'node_modules');
    const text = readToSearch(join(top, manifest))?.toString() ?? '';
    for (const { name, target } of linksIn(join(checkout, modules))) {
      if (target.split(sep).includes('node_modules')) continue;
      const link = join(top, modules, name);
      const isOwn = contains(checkout, target);
      const wanted = isOwn ? join(top, relative(checkout, target)) : target;
      // A manifest that gives a path has had its way, and a task may have changed that path or removed the package.
      const range = text.split(`"${name}":`)[1];
      const isInManifest = /^\s*"(?:file:|link:|workspace:|\.)/.test(range ?? '');
      const leadsBack = contains(checkout, realPath(link)) && !contains(top, realPath(link));
      const isSelf = wanted === dirname(join(top, manifest));
      if (statOf(wanted) && (leadsBack || isSelf || (range !== undefined && !isInManifest)))
        replaceWithLink(link, wanted);
    }
  }
}

/** Programs and packages that were linked globally to the checkout. Returns folders with links to the worktree's. */
export function linkGlobals(worktree: WorktreeFolders, checkout: string, env: Environment): Record<string, string[]> {
  const linksFor = (variable: string) => {
    const folder = privateFolder(worktree, variable);
    rmSync(folder, { recursive: true, force: true });
    const links = (env[variable] ?? '')
      .split(delimiter)
      .filter((path) => isAbsolute(path) && !contains(checkout, realPath(path)))
      .flatMap(linksIn)
      .filter(({ name, target }) => name !== 'vralphy' && contains(checkout, target));
    for (const { name, target } of links.toReversed())
      replaceWithLink(join(folder, name), join(worktree.top, relative(checkout, target)));
    return links.length > 0 ? [folder] : [];
  };
  return { PATH: linksFor('PATH'), NODE_PATH: linksFor('NODE_PATH') };
}

/**
 * Makes paths such as `file:../lib` lead where they do from the checkout, by a link beside the worktree.
 * Returns a sentence for each one that cannot be made to, because its place is not within `home` or is taken.
 */
export function linkNeighbours(
  { top }: WorktreeFolders,
  checkout: string,
  manifests: readonly string[],
  home: string,
): string[] {
  return manifests.flatMap((manifest) => {
    const text = isLockfile(manifest) ? '' : (readToSearch(join(top, manifest))?.toString() ?? '');
    return [...new Set(text.match(PATH_UPWARD))].flatMap((path) => {
      const outward = relative(top, resolve(top, dirname(manifest), path));
      const neighbour = /^(?:\.\.\/)+[^/]+/.exec(outward)?.[0];
      if (!neighbour || !statOf(resolve(checkout, outward))) return [];
      const [link, target] = [resolve(top, neighbour), realPath(resolve(checkout, neighbour))];
      const isOurs = contains(home, link) && !contains(target, checkout) && statOf(link)?.isSymbolicLink() !== false;
      if (!isOurs) return `${manifest} names ${path}, which is outside the repository and out of a worktree's reach.`;
      if (realPath(link) !== target) replaceWithLink(link, target);
      return [];
    });
  });
}

function linksIn(folder: string): { name: string; target: string }[] {
  return (bestEffort(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.startsWith('@'))
      return linksIn(path).map(({ name, target }) => ({ name: `${entry.name}/${name}`, target }));
    const target = entry.isSymbolicLink() && bestEffort(() => realpathSync.native(path));
    return target ? { name: entry.name, target } : [];
  });
}

function replaceWithLink(link: string, target: string): void {
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { recursive: true, force: true });
  symlinkSync(target, link);
}
