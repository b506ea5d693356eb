import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, join, sep } from 'node:path';
import { bestEffort } from '../../errors.ts';

/** Whether a path, and all below it that no later rule covers, can be written. With no rule, only `/dev` can. */
export interface Rule {
  path: string;
  writable: boolean;
}

/**
 * Rules for real paths, from outer ones to inner ones, so the nearest decides. A path in both lists is read-only.
 * A `pinned` path keeps its rule even where that says nothing new, since a mount cannot be moved aside and replaced.
 */
export function toRules(
  writable: readonly string[],
  readOnly: readonly string[],
  pinned: readonly string[] = [],
): Rule[] {
  const verdicts = new Map([
    ...writable.map((path) => [path, true] as const),
    ...readOnly.map((path) => [path, false] as const),
  ]);
  const rules: Rule[] = [];
  for (const [path, verdict] of [...verdicts].sort(([a], [b]) => a.length - b.length)) {
    // On Linux each rule is a mount, which a file cannot be renamed or linked across: the fewer, the better.
    const inherited = rules.findLast((rule) => contains(rule.path, path))?.writable ?? contains('/dev', path);
    if (verdict !== inherited || pinned.includes(path)) rules.push({ path, writable: verdict });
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

/** Only what exists can be mounted. A missing name with an extension is taken for a file, and stays missing. */
export function makeFolders(paths: readonly string[]): void {
  for (const path of paths.filter((each) => extname(each) === '')) {
    // What cannot be made here could not have been made without a sandbox either.
    bestEffort(() => mkdirSync(path, { recursive: true }));
  }
}
