import { posix } from 'node:path';
import { isWithin } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isInstalled, isRebuilt, looksSecret } from '../git/file-kinds.ts';
import type { StatusEntry } from '../git/status.ts';
import { type Journal, warn } from '../kernel/events.ts';
import type { CheckoutPaths } from './paths.ts';
import type { UserFiles } from './user-files.ts';

/** Warns, once for each, of files that commits will lack. */
export class LeftOutFiles {
  readonly #named = new Set<string>();
  readonly #paths: CheckoutPaths;
  readonly #userFiles: UserFiles;
  readonly #journal: Journal;

  constructor(paths: CheckoutPaths, userFiles: UserFiles, journal: Journal) {
    this.#paths = paths;
    this.#userFiles = userFiles;
    this.#journal = journal;
  }

  /** These need no warning. */
  skip(names: readonly string[]): void {
    for (const name of names) this.#named.add(name);
  }

  warnOfUntracked(entries: readonly StatusEntry[]): void {
    this.#warn(this.#unnamed(entries), 'these untracked files, but');
  }

  /** For a worktree, where the user would never come across a secret file or a dependency that an agent made. */
  warnOfUnfit(entries: readonly StatusEntry[], provided: readonly string[]): void {
    const { top } = this.#paths;
    const isUnfit = (path: string) => isInstalled(top, path) || looksSecret(top, path);
    const names = this.#unnamed(entries.filter(({ path }) => !isWithin(path, provided) && isUnfit(path)));
    this.skip(names);
    if (names.length > 0)
      warn(
        this.#journal,
        `Secrets, dependencies and caches are never committed, so these stay in ${top} only: ${listed(names)}.`,
      );
  }

  /** A rule such as `lib/` can hide new source from git, so that the checks pass here and fail in every clone. */
  warnOfIgnored(ignored: readonly string[]): void {
    this.#warn(this.#newlyIgnored(ignored), 'these new files, but git ignores them, so');
  }

  /** In a worktree the checks do not see such files either, but the user may have expected them in the commit. */
  warnOfHidden(ignored: readonly string[]): void {
    const names = this.#newlyIgnored(ignored);
    this.skip(names);
    if (names.length > 0)
      warn(this.#journal, `git ignores these new files, so they stay in ${this.#paths.top} only: ${listed(names)}.`);
  }

  #unnamed(entries: readonly StatusEntry[]): string[] {
    const { top } = this.#paths;
    const names = entries
      .filter(({ status }) => status === 'added')
      .map(({ path }) => (isInstalled(top, path) ? installedFolder(top, path) : path))
      .filter((name) => !this.#named.has(name) && !this.#userFiles.isProtected(name));
    return [...new Set(names)];
  }

  #newlyIgnored(ignored: readonly string[]): string[] {
    const { top, guide } = this.#paths;
    const isKnown = (path: string) =>
      this.#named.has(path) || this.#userFiles.wasUntracked(path) || isWithin(path, [posix.dirname(guide)]);
    return ignored.filter((path) => !isKnown(path) && !isRebuilt(top, path));
  }

  #warn(names: readonly string[], which: string): void {
    this.skip(names);
    if (names.length > 0) warn(this.#journal, `The checks can see ${which} commits will lack them: ${listed(names)}.`);
  }
}

/** The outermost folder that makes a path an installed one. */
function installedFolder(top: string, path: string): string {
  const parts = path.split('/');
  const depth = parts.findIndex((_, index) => isInstalled(top, `${parts.slice(0, index + 1).join('/')}/.`));
  return `${parts.slice(0, depth + 1).join('/')}/`;
}
