import { type Dirent, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { bestEffort } from '../../errors.ts';
import { recordAt } from '../../formats/json.ts';
import { plainText } from '../../formats/text.ts';

/** Cheapest first. Building goes before testing, since tests may load what the build writes. */
export const CHECK_KINDS = ['lint', 'typecheck', 'build', 'test'] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

export type Toolchain =
  'make' | 'node' | 'deno' | 'python' | 'go' | 'rust' | 'java' | 'php' | 'ruby' | 'dotnet' | 'elixir' | 'cmake';

export interface DetectedCheck {
  kind: CheckKind;
  run: string;
}

/** What was detected for one toolchain in one folder. Its commands run in that folder. */
export interface Stack {
  toolchain: Toolchain;
  label: string;
  checks: DetectedCheck[];
  /** Commands that would be checks by their names. The user is told of those that would do harm. */
  passedOver?: string[];
  setup: string[];
  /** Matches a script or a recipe that runs one of this toolchain's programs. */
  tools: RegExp;
  /** Whether its commands also cover the subfolders that use the same toolchain. */
  coversSubfolders: boolean;
  /** Whether the project depends on a package of which this is the name, or a part of it. */
  installs?(name: string, usedIn: Folder): boolean;
  /** The command that starts a program that the project installs. */
  launch?(program: string): string;
  /** Goes before a script that expects to find the project's programs on the PATH. */
  activation?: string;
}

const MAX_FILE_BYTES = 20_000_000;

/**
 * Reads a folder without ever throwing: a missing or unreadable folder or file reads as empty. It reads each file
 * once, and so do the folders that are reached from it.
 */
export class Folder {
  readonly path: string;
  readonly #entries: Dirent[];
  readonly #reached: Map<string, Folder>;
  readonly #texts = new Map<string, string>();
  readonly #derived = new Map<unknown, unknown>();

  constructor(path: string, reached = new Map<string, Folder>()) {
    this.path = path;
    this.#entries = bestEffort(() => readdirSync(path, { withFileTypes: true })) ?? [];
    this.#reached = reached.set(path, this);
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
    const text = this.#texts.get(name) ?? plainText(bestEffort(() => readOrdinaryFile(join(this.path, name))) ?? '');
    this.#texts.set(name, text);
    return text;
  }

  /** Of a broken file, it gives as much as can be read. */
  json(name: string): Record<string, unknown> {
    return recordAt(parse(this.read(name)));
  }

  /** What `derive` gives for this folder, worked out once. */
  once<Value>(derive: (folder: Folder) => Value): Value {
    if (!this.#derived.has(derive)) this.#derived.set(derive, derive(this));
    return this.#derived.get(derive) as Value;
  }

  child(name: string): Folder {
    const path = join(this.path, name).replace(/(?<=.)\/$/, '');
    return this.#reached.get(path) ?? new Folder(path, this.#reached);
  }

  /** This folder and at most `levels` of its parents, stopping at the top of the repository. */
  *upward(levels = 4): Generator<Folder> {
    yield this;
    if (levels > 0 && !this.has('.git') && dirname(this.path) !== this.path) yield* this.child('..').upward(levels - 1);
  }

  /** The paths of the files down to `depth` subfolders, apart from those in folders that `skipped` matches. */
  *files(depth: number, skipped = /^[._]|^(?:node_modules|vendor|deps|bin|obj)$/): Generator<string> {
    for (const entry of this.#entries) if (entry.isFile()) yield entry.name;
    for (const name of depth > 0 ? this.subfolders : []) {
      if (skipped.test(name)) continue;
      for (const path of this.child(name).files(depth - 1, skipped)) yield `${name}/${path}`;
    }
  }

  holds(file: RegExp, depth: number): boolean {
    for (const path of this.files(depth)) if (file.test(path)) return true;
    return false;
  }
}

/** A script may name a pipe or a device, which would never end. */
function readOrdinaryFile(path: string): string {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : '';
}

/** Leaves out the checks that have no command. */
export function checksOf(...checks: [CheckKind, string | false | null | undefined][]): DetectedCheck[] {
  return checks.flatMap(([kind, run]) => (run ? { kind, run } : []));
}
