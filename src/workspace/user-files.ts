import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isEditorFile, isInstalled, isRebuilt } from '../git/file-kinds.ts';
import { isUntracked, type Status } from '../git/status.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { duplicate, isReadable, LARGEST_COPY, statOf } from '../system/file-contents.ts';
import { Backups } from './backups.ts';
import type { Checkpoint } from './checkpoint.ts';
import { type CheckoutPaths, originalOf } from './paths.ts';

const LARGEST_SMALL_FILE = 1024 * 1024;
const MOST_BYTES_IN_LARGER_COPIES = 256 * 1024 * 1024;
const MOST_FILES_IN_IGNORED_FOLDER = 200;

/** Guards the files that are the user's: untracked ones, ignored ones, and specs, prompts and config. */
export class UserFiles {
  readonly #paths: CheckoutPaths;
  readonly #checkpoint: Checkpoint;
  readonly #journal: Journal;
  readonly #copies: Backups;
  readonly #copied: () => readonly string[];
  readonly #preserved = new Set<string>();
  readonly #reportedCopies = new Set<string>();
  #ignoredAtStart = new Set<string>();
  #overlooked = new Set<string>();
  #hasCopies = false;

  /** `copied` gives the files that a worktree got from the checkout, where the originals are safe. */
  constructor(paths: CheckoutPaths, checkpoint: Checkpoint, journal: Journal, copied: () => readonly string[]) {
    this.#paths = paths;
    this.#copied = copied;
    this.#checkpoint = checkpoint;
    this.#journal = journal;
    this.#copies = new Backups(paths.top, paths.copies);
  }

  isProtected(path: string): boolean {
    return path !== this.#paths.plan && isWithin(path, this.#paths.protected);
  }

  hasCopyOf(path: string): boolean {
    return this.#copies.has(path);
  }

  /** Whether a file was there before the run without git tracking it. Such a file is never committed. */
  wasUntracked(path: string): boolean {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      if (this.#ignoredAtStart.has(`${folder}/`)) return true;
    }
    if (this.#ignoredAtStart.has(path)) return true;
    return this.#copies.has(path);
  }

  /** Whether an ignored file or folder has appeared since the copies were taken. */
  isNew(path: string): boolean {
    return this.#hasCopies && !this.wasUntracked(path);
  }

  /** Takes the copies. A file that partial work has changed keeps the copy that was taken before that change. */
  copyAside(
    status: Status,
    partialWork: ReadonlySet<string>,
    { overlooked = [] as readonly string[], withLarge = false } = {},
  ): void {
    const { top, plan, guide } = this.#paths;
    const checkOutput = new Set(this.#checkpoint.data.checkOutput);
    const untracked = status.entries.filter(isUntracked).map(({ path }) => path);
    const ignored = [...status.ignored, ...overlooked];
    const wanted = new Set([
      ...untracked.filter((path) => !checkOutput.has(path) && !isInstalled(top, path)),
      ...(withLarge ? affordableIgnoredFiles(this.#paths, ignored) : smallIgnoredFiles(top, ignored)),
      ...this.#protectedFiles(),
      ...filesUnder(top, dirname(guide), MOST_FILES_IN_IGNORED_FOLDER).filter((path) => this.#isShared(path)),
    ]);
    // The plan is vralphy's to write. So is `.vralphy`, which is listed as a file if it is a link.
    for (const path of [plan, dirname(guide)]) wanted.delete(path);
    for (const path of this.#copies.paths) if (!wanted.has(path)) this.#copies.drop(path);
    for (const path of wanted) if (!partialWork.has(path)) this.#copies.take(path);
    this.#copies.save();
    this.#ignoredAtStart = new Set(status.ignored);
    this.#overlooked = new Set(overlooked);
    this.#hasCopies = true;
  }

  /** Restores what vanished and reports what changed. Returns whether it wrote to the tree. */
  audit(): boolean {
    const gone: string[] = [];
    const undone: string[] = [];
    const copied = new Set(this.#copied().filter((path) => !this.isProtected(path)));
    const edited = this.#protectedFiles().filter((path) => !this.#copies.has(path));
    for (const path of this.#copies.paths) {
      const state = this.#copies.compare(path);
      if (state === 'gone') gone.push(path);
      if (state !== 'changed') continue;
      if (isWithin(path, [this.#paths.prefix + LAYOUT.exams])) {
        undone.push(path);
        continue;
      }
      if (this.#isShared(path)) this.#copies.take(path);
      else if (copied.has(path)) this.#reportChangedCopy(path);
      else this.#preserveOriginal(path, { isChanged: true });
      if (this.isProtected(path)) edited.push(path);
    }
    if (edited.length > 0) this.#reportEdits(edited);
    if (undone.length > 0) this.#undoEditsToExams(undone);
    const restored = this.restore(gone);
    const originals = restored.filter((path) => !copied.has(path));
    if (originals.length > 0) warn(this.#journal, `Restored your files, which had vanished: ${listed(originals)}.`);
    return restored.length + undone.length > 0;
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

  /** Takes the present state of protected files as the user's, so that `audit` does not report it. */
  trust(...paths: string[]): void {
    for (const path of paths) {
      this.#copies.drop(path);
      this.#copies.take(path);
    }
    this.#copies.save();
  }

  /** Deletes the copies, some of which hold secrets, unless partial work may still have to be undone. */
  close(): void {
    if (!this.#checkpoint.hasPartialWork) this.#copies.clear();
  }

  /** The guide, and the rest of vralphy's folder that agents may edit but must not lose. */
  #isShared(path: string): boolean {
    const { guide, prefix } = this.#paths;
    const isTemporary = isEditorFile(path) || isWithin(path, [prefix + LAYOUT.draft]);
    return isWithin(path, [dirname(guide)]) && !this.isProtected(path) && !isTemporary;
  }

  #reportEdits(paths: string[]): void {
    const earlier = paths.some((path) => this.#preserved.has(path))
      ? ` The earlier text is in ${this.#paths.originals}`
      : '';
    for (const path of paths) this.trust(path);
    this.#checkpoint.setUnconfirmed([...new Set([...this.#checkpoint.data.unconfirmed, ...paths])]);
    warn(
      this.#journal,
      `Changed while an agent ran, by you or by it: ${listed(paths)}. ` +
        `It stays as it is and uncommitted; the next build needs you to commit or confirm it.${earlier}`,
    );
  }

  #reportChangedCopy(path: string): void {
    if (this.#reportedCopies.has(path)) return;
    this.#reportedCopies.add(path);
    const copy = join(this.#paths.top, path);
    warn(this.#journal, `An agent changed its copy of ${path}. Yours is as it was, and the checks use it. See ${copy}`);
  }

  #preserveOriginal(path: string, { isChanged = false } = {}): string {
    const original = originalOf(this.#paths, path);
    if (this.#preserved.has(path) && !this.isProtected(path)) return original;
    duplicate(this.#copies.pathOfCopy(path), original);
    this.#preserved.add(path);
    const unseen = this.#overlooked.has(path)
      ? ', which git is told to overlook, so no commit has that'
      : ', and no commit has that';
    if (isChanged && !this.isProtected(path))
      warn(this.#journal, `${path} was changed${unseen}. Your version is at ${original}`);
    return original;
  }

  /** An exam judges this very run, so a warning would come too late. */
  #undoEditsToExams(paths: readonly string[]): void {
    const { top, originals } = this.#paths;
    for (const path of paths)
      if (statOf(join(top, path))?.isFile()) duplicate(join(top, path), originalOf(this.#paths, path));
    this.restore(paths);
    warn(
      this.#journal,
      `Undid a change to ${listed(paths)}, since no builder may change an exam. Its text is under ${originals}`,
    );
  }

  #protectedFiles(): string[] {
    const { top } = this.#paths;
    return this.#paths.protected
      .flatMap((path) => filesUnder(top, path))
      .filter((path) => this.isProtected(path) && !isEditorFile(path));
  }
}

export function smallIgnoredFiles(top: string, ignored: readonly string[]): string[] {
  return ignoredFiles(top, ignored).filter((path) => (statOf(join(top, path))?.size ?? 0) <= LARGEST_SMALL_FILE);
}

/** Small files cost little, as do the largest where they can be linked. The others are taken while there is room. */
function affordableIgnoredFiles({ top, copies }: CheckoutPaths, ignored: readonly string[]): string[] {
  const disk = statOf(dirname(copies))?.dev;
  let room = MOST_BYTES_IN_LARGER_COPIES;
  return ignoredFiles(top, ignored).filter((path) => {
    const { size = 0, dev, uid } = statOf(join(top, path)) ?? {};
    const isLinked = size > LARGEST_COPY && dev === disk && uid === process.getuid?.();
    if (size <= LARGEST_SMALL_FILE || isLinked) return true;
    if (size > room) return false;
    room -= size;
    return true;
  });
}

function ignoredFiles(top: string, ignored: readonly string[]): string[] {
  return ignored
    .filter((path) => !isRebuilt(top, path))
    .map((path) => filesUnder(top, path.replace(/\/$/, ''), MOST_FILES_IN_IGNORED_FOLDER))
    .flatMap((files) => (files.length > MOST_FILES_IN_IGNORED_FOLDER ? [] : files))
    .filter((path) => isReadable(join(top, path)) && !isRebuilt(top, path));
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
