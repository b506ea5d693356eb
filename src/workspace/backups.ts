import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { contentOf, duplicate, isReadable, LARGEST_COPY, statOf } from '../system/file-contents.ts';
import { readStored, writeWhole } from '../system/files.ts';

/** Copies of files that git has no record of. They outlive a crash. */
export class Backups {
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

function stampOf(stats: { size: number; ctimeMs: number; mtimeMs: number }): string {
  // Linking a large file moves its ctime.
  return `${stats.size} ${stats.size > LARGEST_COPY ? stats.mtimeMs : stats.ctimeMs}`;
}
