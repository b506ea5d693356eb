import { posix } from 'node:path';
import { isWithin } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isInstalled, isRebuilt } from '../git/file-kinds.ts';
import type { StatusEntry } from '../git/status.ts';
import { warn } from '../kernel/events.ts';
import type { CheckoutParts } from './checkout.ts';

/** Names, once each, the files that the checks can see but commits will lack. */
export class LeftOut {
  readonly known = new Set<string>();
  readonly #parts: CheckoutParts;

  constructor(parts: CheckoutParts) {
    this.#parts = parts;
  }

  nameUntracked(entries: readonly StatusEntry[]): void {
    const { userFiles, places } = this.#parts;
    const names = entries
      .filter(({ status }) => status === 'added')
      .map(({ path }) => (isInstalled(places.top, path) ? installedFolder(places.top, path) : path))
      .filter((name) => !this.known.has(name) && !userFiles.isProtected(name));
    this.#name([...new Set(names)], 'these untracked files, but');
  }

  /** A rule such as `lib/` can hide new source from git, so that the checks pass here and fail in every clone. */
  nameIgnored(ignored: readonly string[]): void {
    const { userFiles, places } = this.#parts;
    const isKnown = (path: string) =>
      this.known.has(path) || userFiles.isLeftAsItWas(path) || isWithin(path, [posix.dirname(places.guide)]);
    const fresh = ignored.filter((path) => !isKnown(path) && !isRebuilt(places.top, path));
    this.#name(fresh, 'these new files, but git ignores them, so');
  }

  #name(names: readonly string[], which: string): void {
    for (const name of names) this.known.add(name);
    const text = `The checks can see ${which} commits will lack them: ${listed(names)}.`;
    if (names.length > 0) warn(this.#parts.journal, text);
  }
}

/** The outermost folder that makes a path an installed one. */
function installedFolder(top: string, path: string): string {
  const parts = path.split('/');
  const depth = parts.findIndex((_, index) => isInstalled(top, `${parts.slice(0, index + 1).join('/')}/.`));
  return `${parts.slice(0, depth + 1).join('/')}/`;
}
