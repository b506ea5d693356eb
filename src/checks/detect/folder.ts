import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { plainText } from '../../formats/text.ts';

export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build';

export interface DetectedCheck {
  kind: CheckKind;
  run: string;
}

/** What one toolchain makes of one folder. Its commands run in that folder. */
export interface Stack {
  label: string;
  checks: DetectedCheck[];
  setup: string[];
  /** The programs by which a script or a recipe is seen to use this toolchain. */
  tools: RegExp;
  /** Whether its commands take in the folders below that use the same toolchain. */
  coversSubfolders: boolean;
}

/** A folder in which whatever is missing or unreadable is simply empty. */
export class Folder {
  readonly path: string;
  readonly #entries: Dirent[];

  constructor(path: string) {
    this.path = path;
    this.#entries = bestEffort(() => readdirSync(path, { withFileTypes: true })) ?? [];
  }

  get names(): string[] {
    return this.#entries.map((entry) => entry.name);
  }

  get subfolders(): string[] {
    return this.#entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).sort();
  }

  has(...names: string[]): boolean {
    return this.#entries.some((entry) => names.includes(entry.name));
  }

  read(name: string): string {
    return plainText(bestEffort(() => readFileSync(join(this.path, name), 'utf8')) ?? '');
  }

  child(name: string): Folder {
    return new Folder(join(this.path, name));
  }

  /** This folder and its parents up to the top of the repository; outside a repository, the nearest few. */
  *upward(levels = 4): Generator<Folder> {
    yield this;
    const parent = dirname(this.path);
    if (levels > 0 && !this.has('.git') && parent !== this.path) yield* new Folder(parent).upward(levels - 1);
  }
}
