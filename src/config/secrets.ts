// Invariant: a value that has once been seen as a secret stays one for as long as this process runs, even if its file is
// changed or deleted. All of a run's worktrees share one `Secrets`.

import { readdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import picomatch from 'picomatch';
import { bestEffort } from '../errors.ts';
import { isDotenv } from '../git/file-kinds.ts';
import { Git } from '../git/git.ts';
import { secretFilesUnder, untrackedSecretFiles } from '../git/secret-files.ts';
import type { Environment } from '../system/command.ts';
import { readToSearch } from '../system/file-contents.ts';
import { findKeys, redactKeys } from '../system/key-patterns.ts';
import { knownSecrets, redactor, secretsInSettings, spellings } from '../system/secrets.ts';
import { findProgram } from '../system/which.ts';
import type { Project } from './project.ts';

const LARGEST_SECRET_FILE = 256 * 1024;
/** Tools read these by themselves, so a failing check may print a value from one with nothing to recognise it by. */
const IN_HOME = ['.aws/credentials', '.netrc', '.npmrc', '.pypirc', '.git-credentials', '.config/gh/hosts.yml'];

/** The secret values that are known, from the environment and from files. */
export class Secrets {
  readonly #checkout: Project;
  readonly #env: Environment;
  readonly #allowed: readonly string[];
  /** Each value, with the name of its variable or its file. */
  readonly #names: Map<string, string>;
  #redactKnown: (text: string) => string;

  /** `own` are vralphy's own secrets. At first, only the `.env` files at the top are read. */
  constructor(checkout: Project, env: Environment, allowed: readonly string[], own: [string, string][]) {
    this.#checkout = checkout;
    this.#env = env;
    this.#allowed = allowed;
    this.#names = new Map(own);
    this.#redactKnown = redactor(this.#names);
    this.#add(knownSecrets(env, []));
    const { root, repository } = checkout;
    for (const folder of new Set([root, repository?.top ?? root]))
      this.#readFrom(root, folder, readdirSync(folder).filter(isDotenv));
  }

  /** Replaces the known values, and whatever has the format of a key. */
  readonly redact = (text: string): string => redactKeys(this.#redactKnown(text));

  /** The known values in a text, as they are spelled there. */
  foundIn(text: string): { value: string; name: string }[] {
    return [...this.#names].flatMap(([secret, name]) =>
      [...new Set(spellings(secret))].filter((value) => text.includes(value)).map((value) => ({ value, name })),
    );
  }

  /** Whether the user's `allowSecrets` has this variable, or this path from the project. */
  allows(nameOrPath: string): boolean {
    return this.#allowed.some((entry) => entry === nameOrPath || picomatch.isMatch(nameOrPath, entry, { dot: true }));
  }

  /** Reads the secret files of the user's checkout, and those of the worktree if `workplace` is one. */
  async reread(workplace: Project): Promise<void> {
    const { HOME } = this.#env;
    if (HOME) this.#readFrom(this.#checkout.root, HOME, IN_HOME);
    const projects = workplace.root === this.#checkout.root ? [workplace] : [this.#checkout, workplace];
    await Promise.all(
      projects.map(async ({ root, repository }) => {
        if (!repository || !findProgram('git', this.#env)) return this.read(root, secretFilesUnder(root));
        this.#readFrom(root, repository.top, await untrackedSecretFiles(new Git(repository, this.#env)));
      }),
    );
  }

  /** Takes in the secrets of these files, whose paths are from the project at `root`. */
  read(root: string, paths: readonly string[]): void {
    this.#readFrom(root, root, paths);
  }

  #readFrom(root: string, folder: string, paths: readonly string[]): void {
    for (const path of paths) {
      const file = join(folder, path);
      const text = bestEffort(() => readToSearch(realpathSync(file), LARGEST_SECRET_FILE))?.toString();
      if (text && !this.allows(relative(root, file))) this.#add(secretsInFile(path, text));
    }
  }

  #add(found: Iterable<[string, string]>): void {
    const before = this.#names.size;
    for (const [value, name] of found) if (!this.#names.has(value) && !this.allows(name)) this.#names.set(value, name);
    if (this.#names.size > before) this.#redactKnown = redactor(this.#names);
  }
}

function secretsInFile(path: string, text: string): [string, string][] {
  if (isDotenv(path)) return [...knownSecrets({}, [text])];
  // A file such as Rails's `master.key` holds nothing but the key.
  const alone = /^[\w+/=-]{16,}$/.exec(text.trim()) ?? [];
  const unnamed = [...alone, ...findKeys(text, path).map(({ value }) => value)];
  return [...secretsInSettings(text), ...unnamed.map((value): [string, string] => [value, path])];
}
