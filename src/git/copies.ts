import { hash } from 'node:crypto';
import {
  closeSync,
  constants,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.ts';
import { ifPresent, readStored, writeWhole } from '../system/files.ts';

/** A larger file gets a hard link, which survives its deletion and costs no time or space. */
const LARGEST_COPY = 32 * 1024 * 1024;
const LARGEST_HASHED = 16 * 1024 * 1024;
const LARGEST_SEARCHED = 8 * 1024 * 1024;

/** Copies of files that git has no record of. They outlive a crash. */
export class Copies {
  readonly #top: string;
  readonly #folder: string;
  readonly #stamps: Map<string, string>;

  constructor(top: string, folder: string) {
    this.#top = top;
    this.#folder = folder;
    const fix = `Take any file that you miss from ${this.pathOfCopy('')}, then delete index.json.`;
    const saved = readStored<[string, string][]>(join(folder, 'index.json'), fix) ?? [];
    // A crash or a full disk can come between a copy's removal and the next save.
    this.#stamps = new Map(saved.filter(([path]) => statOf(this.pathOfCopy(path))));
  }

  get paths(): string[] {
    return [...this.#stamps.keys()];
  }

  has(path: string): boolean {
    return this.#stamps.has(path);
  }

  pathOfCopy(path: string): string {
    // `node --test` walks into .git, and would run a copy of a test. This name alone keeps it out.
    return join(this.#folder, 'node_modules', path);
  }

  take(path: string): void {
    const stats = statOf(join(this.#top, path));
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return;
    if (stats.isFile() && !isReadable(join(this.#top, path))) return;
    if (this.#stamps.get(path) === stampOf(stats)) return;
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    duplicate(join(this.#top, path), this.pathOfCopy(path));
    this.#stamps.set(path, stampOf(stats));
  }

  compare(path: string): 'same' | 'changed' | 'gone' {
    const file = join(this.#top, path);
    const stats = statOf(file);
    if (!stats) return 'gone';
    if (stampOf(stats) === this.#stamps.get(path)) return 'same';
    if (stats.isDirectory() || stats.size > LARGEST_COPY) return 'changed';
    return contentOf(file).equals(contentOf(this.pathOfCopy(path))) ? 'same' : 'changed';
  }

  restore(path: string): void {
    duplicate(this.pathOfCopy(path), join(this.#top, path));
    this.#stamps.set(path, stampOf(lstatSync(join(this.#top, path))));
  }

  drop(path: string): void {
    rmSync(this.pathOfCopy(path), { force: true });
    this.#stamps.delete(path);
  }

  save(): void {
    writeWhole(join(this.#folder, 'index.json'), JSON.stringify([...this.#stamps]));
  }

  clear(): void {
    rmSync(join(this.#folder, 'index.json'), { force: true });
    rmSync(this.#folder, { recursive: true, force: true });
    this.#stamps.clear();
  }
}

export function duplicate(from: string, to: string, { mayLink = true } = {}): void {
  mkdirSync(dirname(to), { recursive: true });
  rmSync(to, { force: true });
  const stats = lstatSync(from);
  // Since Node 22, `cpSync` refuses a link that leads to a folder or to nothing.
  if (stats.isSymbolicLink()) return symlinkSync(contentOf(from), to);
  try {
    if (mayLink && stats.size > LARGEST_COPY) return linkSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV' && codeOf(error) !== 'EPERM') throw error;
  }
  cpSync(from, to, { preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
}

export function statOf(file: string) {
  return ifPresent(file, () => lstatSync(file, { throwIfNoEntry: false })) ?? undefined;
}

/** Not so for what another user owns, such as the data folder of a container. */
export function isReadable(file: string): boolean {
  try {
    closeSync(openSync(file, constants.O_RDONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

/** The bytes of a plain file, or `null` for anything else, or one that is larger or cannot be read. */
export function readToSearch(file: string, mostBytes = LARGEST_SEARCHED): Buffer | null {
  const stats = statOf(file);
  return stats?.isFile() && stats.size <= mostBytes && isReadable(file) ? readFileSync(file) : null;
}

/** A file's bytes, or a link's target. */
export function contentOf(file: string): Buffer {
  return lstatSync(file).isSymbolicLink() ? readlinkSync(file, 'buffer') : readFileSync(file);
}

export function fingerprint(top: string, path: string): string {
  const file = join(top, path);
  const stats = statOf(file);
  if (!stats || stats.isDirectory()) return 'no file';
  if (stats.size > LARGEST_HASHED) return `${stats.size} ${stats.mtimeMs}`;
  return hash('sha1', contentOf(file), 'base64');
}

function stampOf(stats: { size: number; ctimeMs: number; mtimeMs: number }): string {
  // Linking a large file moves its ctime.
  return `${stats.size} ${stats.size > LARGEST_COPY ? stats.mtimeMs : stats.ctimeMs}`;
}
