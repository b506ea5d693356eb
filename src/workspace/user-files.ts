import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isEditorFile, isInstalled, isRebuilt, looksSecret } from '../git/file-kinds.ts';
import { isUntracked, type Status } from '../git/status.ts';
import type { Checkpoint } from '../kernel/checkpoint.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { duplicate, isReadable, statOf } from '../system/file-contents.ts';
import { Copies } from './copies.ts';

const LARGEST_IGNORED_FILE = 1024 * 1024;
const MOST_FILES_IN_IGNORED_FOLDER = 200;

export interface Places {
  top: string;
  /** From the top, like the four below; it ends in `/` unless it is empty. */
  prefix: string;
  plan: string;
  guide: string;
  own: readonly string[];
  protected: readonly string[];
  copies: string;
  /** Where the earlier text of a file that changed is put. */
  originals: string;
}

/** With an ending of its own, so that no test runner takes it for a test. */
export function originalOf({ originals }: Places, path: string): string {
  return join(originals, `${path}.orig`);
}

/** Guards the files that are the user's: untracked ones, small ignored ones, and specs, prompts and config. */
export class UserFiles {
  readonly #places: Places;
  readonly #checkpoint: Checkpoint;
  readonly #journal: Journal;
  readonly #copies: Copies;
  readonly #preserved = new Set<string>();
  #ignoredAtStart = new Set<string>();
  #overlooked = new Set<string>();

  constructor(places: Places, checkpoint: Checkpoint, journal: Journal) {
    this.#places = places;
    this.#checkpoint = checkpoint;
    this.#journal = journal;
    this.#copies = new Copies(places.top, places.copies);
  }

  isProtected(path: string): boolean {
    return isWithin(path, this.#places.protected);
  }

  hasCopyOf(path: string): boolean {
    return this.#copies.has(path);
  }

  /** Whether a file that git does not track was there before the run, and no task has changed it. */
  isLeftAsItWas(path: string): boolean {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      if (this.#ignoredAtStart.has(`${folder}/`)) return true;
    }
    if (this.#ignoredAtStart.has(path)) return true;
    return this.#copies.has(path) && this.#copies.compare(path) === 'same';
  }

  /** Copies the files aside. One that partial work has changed keeps the copy from before that. */
  copyAside(status: Status, partialWork: ReadonlySet<string>, overlooked: readonly string[] = []): void {
    const { top, plan, guide } = this.#places;
    const checkOutput = new Set(this.#checkpoint.data.checkOutput);
    const untracked = status.entries.filter(isUntracked).map(({ path }) => path);
    const wanted = new Set([
      ...untracked.filter((path) => !checkOutput.has(path) && !isInstalled(top, path)),
      ...smallIgnoredFiles(top, [...status.ignored, ...overlooked]),
      ...this.#protectedFiles(),
      ...filesUnder(top, dirname(guide), MOST_FILES_IN_IGNORED_FOLDER).filter((path) => this.#isShared(path)),
    ]);
    // vralphy's folder is among them if it is a link.
    for (const path of [plan, dirname(guide)]) wanted.delete(path);
    for (const path of this.#copies.paths) if (!wanted.has(path)) this.#copies.drop(path);
    for (const path of wanted) if (!partialWork.has(path)) this.#copies.take(path);
    this.#copies.save();
    this.#ignoredAtStart = new Set(status.ignored);
    this.#overlooked = new Set(overlooked);
  }

  /** Restores what vanished and reports what changed. Returns whether it wrote to the tree. */
  audit(): boolean {
    const gone: string[] = [];
    const edited = this.#protectedFiles().filter((path) => !this.#copies.has(path));
    for (const path of this.#copies.paths) {
      const state = this.#copies.compare(path);
      if (state === 'gone') gone.push(path);
      if (state !== 'changed') continue;
      if (this.#isShared(path)) this.#copies.take(path);
      else this.#preserveOriginal(path);
      if (this.isProtected(path)) edited.push(path);
    }
    if (edited.length > 0) this.#reportEdits(edited);
    const restored = this.restore(gone);
    if (restored.length > 0) warn(this.#journal, `Restored your files, which had vanished: ${listed(restored)}.`);
    return restored.length > 0;
  }

  /** Puts back those of these files that were the user's, and returns them. */
  restore(paths: readonly string[]): string[] {
    return paths.filter((path) => {
      if (!this.#copies.has(path)) return false;
      try {
        this.#copies.restore(path);
        return true;
      } catch (error) {
        const copy = this.#preserveOriginal(path);
        warn(this.#journal, `Could not restore ${path} (${messageOf(error)}). Your copy is at ${copy}`);
        this.#copies.drop(path);
        return false;
      }
    });
  }

  /** These files are now in a commit, or are a check's output, so they need no copy. */
  release(paths: readonly string[]): void {
    const released = paths.filter((path) => this.#copies.has(path) && !this.#isShared(path));
    for (const path of released) {
      this.#preserveOriginal(path);
      this.#copies.drop(path);
    }
    if (released.length > 0) this.#copies.save();
  }

  /** vralphy wrote this protected file itself. */
  trust(path: string): void {
    this.#copies.take(path);
    this.#copies.save();
  }

  /** Copies of secrets should not lie about for longer than they are of use. */
  close(): void {
    if (Object.keys(this.#checkpoint.data.underway?.work ?? {}).length === 0) this.#copies.clear();
  }

  /** The guide, and the rest of vralphy's folder that agents may edit but must not lose. */
  #isShared(path: string): boolean {
    const { guide, prefix } = this.#places;
    const isPassing = isEditorFile(path) || isWithin(path, [prefix + LAYOUT.draft]);
    return isWithin(path, [dirname(guide)]) && !this.isProtected(path) && !isPassing;
  }

  #reportEdits(paths: string[]): void {
    const earlier = paths.some((path) => this.#preserved.has(path))
      ? ` The earlier text is in ${this.#places.originals}`
      : '';
    for (const path of paths) this.trust(path);
    const { data } = this.#checkpoint;
    data.unconfirmed = [...new Set([...data.unconfirmed, ...paths])];
    this.#checkpoint.save();
    warn(
      this.#journal,
      `Changed while an agent ran, by you or by it: ${listed(paths)}. ` +
        `It stays as it is and uncommitted; the next build needs you to commit or confirm it.${earlier}`,
    );
  }

  #preserveOriginal(path: string): string {
    const original = originalOf(this.#places, path);
    if (this.#preserved.has(path) && !this.isProtected(path)) return original;
    duplicate(this.#copies.pathOfCopy(path), original);
    this.#preserved.add(path);
    const unseen = this.#overlooked.has(path) ? ', which git is told to overlook, so no commit has that' : '';
    if (unseen || looksSecret(this.#places.top, path))
      warn(this.#journal, `${path} was changed${unseen}. Your version is at ${original}`);
    return original;
  }

  #protectedFiles(): string[] {
    const { top } = this.#places;
    return this.#places.protected.flatMap((path) => filesUnder(top, path)).filter((path) => !isEditorFile(path));
  }
}

export function smallIgnoredFiles(top: string, ignored: readonly string[]): string[] {
  return ignored
    .filter((path) => !isRebuilt(top, path))
    .map((path) => filesUnder(top, path.replace(/\/$/, ''), MOST_FILES_IN_IGNORED_FOLDER))
    .flatMap((files) => (files.length > MOST_FILES_IN_IGNORED_FOLDER ? [] : files))
    .filter((path) => isReadable(join(top, path)) && !isRebuilt(top, path))
    .filter((path) => (statOf(join(top, path))?.size ?? 0) <= LARGEST_IGNORED_FILE);
}

/** The file itself, or those in the folder. The walk ends once there are more than `most`. */
function filesUnder(top: string, path: string, most = Number.POSITIVE_INFINITY): string[] {
  const stats = statOf(join(top, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const files: string[] = [];
  const folders = [path];
  for (const folder of folders) {
    if (files.length > most) break;
    if (!isReadable(join(top, folder))) continue;
    for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
      (entry.isDirectory() ? folders : files).push(`${folder}/${entry.name}`);
    }
  }
  return files;
}
