import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import { bestEffort } from '../../errors.ts';
import type { Command } from '../command.ts';

/** Whether a path, and all below it that no later rule covers, can be written. With no rule, only `/dev` can. */
export interface Rule {
  path: string;
  writable: boolean;
}

/** Turns a command into one that runs under these rules. */
export type Confine = (command: Command, rules: readonly Rule[]) => Command;

/** An operating system's sandbox: the ways to start it, best first, and what the user can do if none works. */
export interface Mechanism {
  ways: Confine[];
  fix: string;
}

export interface Unavailable {
  unavailable: string;
  fix: string;
}

/**
 * Rules for real paths, ordered from outer to inner, so that the nearest decides. A path in both lists is read-only.
 * A `pinned` path keeps its rule even if that is redundant: being a mount stops it from being moved and replaced.
 */
export function toRules(
  writable: readonly string[],
  readOnly: readonly string[],
  pinned: readonly string[] = [],
): Rule[] {
  const paths = new Map([
    ...writable.map((path) => [path, true] as const),
    ...readOnly.map((path) => [path, false] as const),
  ]);
  const rules: Rule[] = [];
  for (const [path, isWritable] of [...paths].sort(([a], [b]) => a.length - b.length)) {
    // Redundant rules are left out. On Linux each is a mount, and a file cannot be renamed or linked across mounts.
    const inherited = rules.findLast((rule) => contains(rule.path, path))?.writable ?? contains('/dev', path);
    if (isWritable !== inherited || pinned.includes(path)) rules.push({ path, writable: isWritable });
  }
  return rules;
}

export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Resolves the symbolic links in as much of a path as exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPath(dirname(path)), basename(path));
}

/** Only what exists can be mounted. A name with an extension is assumed to be a file, and is not created. */
export function makeFolders(paths: readonly string[]): void {
  for (const path of paths.filter((each) => extname(each) === '')) {
    // What cannot be made here could not have been made without a sandbox either.
    bestEffort(() => mkdirSync(path, { recursive: true }));
  }
}
