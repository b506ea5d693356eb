import { type Dirent, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { plainText } from '../../formats/text.ts';

export type CheckKind = 'test' | 'lint' | 'typecheck' | 'build';

export interface DetectedCheck {
  kind: CheckKind;
  run: string;
}

/** What was detected for one toolchain in one folder. Its commands run in that folder. */
export interface Stack {
  label: string;
  checks: DetectedCheck[];
  setup: string[];
  /** Matches a script or a recipe that runs one of this toolchain's programs. */
  tools: RegExp;
  /** Whether its commands also cover the subfolders that use the same toolchain. */
  coversSubfolders: boolean;
}

/** Reads a folder without ever throwing: a missing or unreadable folder or file reads as empty. */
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

  /** This folder and at most `levels` of its parents, stopping at the top of the repository. */
  *upward(levels = 4): Generator<Folder> {
    yield this;
    const parent = dirname(this.path);
    if (levels > 0 && !this.has('.git') && parent !== this.path) yield* new Folder(parent).upward(levels - 1);
  }
}
