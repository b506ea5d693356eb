// Invariant: a clean checkout holds a commit's files, what set-up provides, and nothing that a builder has left. Whatever
// is written in it is thrown away. It borrows a worktree that holds no work, so a kill in here can lose none.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { commitAsNewRepository } from '../git/repository.ts';
import { untrackedSecretFiles } from '../git/secret-files.ts';
import { addToIndex, filesWithUnstagedEdits, restoreStaged, trackedFiles } from '../git/staging.ts';
import { statOf } from '../system/file-contents.ts';
import type { Checkout } from './checkout.ts';
import { strayPaths, withHidden, withOnlyStagedFiles } from './hide-files.ts';
import { builtBySetUp, canStandIn, copyHidden } from './replace-files.ts';
import { isEngineFile } from './set-up/copy.ts';
import { installDependencies } from './set-up/install.ts';
import { readRecord } from './set-up/record.ts';
import type { Worktree } from './worktree.ts';

/** The text that each file is to have, by its path from the project's folder. `null` removes it. */
export type FileTexts = ReadonlyMap<string, string | null>;

/** Lends the worktree at `commit`, with the changes that `changesTo` gives for the project's tracked files. */
export async function withCleanCheckout<Result>(
  worktree: Worktree,
  commit: string,
  changesTo: (tracked: readonly string[]) => Promise<FileTexts>,
  use: (clean: CleanCheckout) => Promise<Result>,
): Promise<Result> {
  const { git, paths } = worktree;
  await worktree.reset(commit);
  const problem = await installDependencies(worktree, commit);
  if (problem && !worktree.setup.signal.aborted)
    throw new UserError(
      `In the worktree ${git.top}, ${problem.summary}`,
      `Fix that, or change "setup" in ${LAYOUT.config}.`,
    );
  // The sandbox is worked out now, while the worktree still has its own git folder.
  await worktree.confinement();
  const tracked = await trackedFiles(git);
  const inProject = tracked.flatMap((path) => (path.startsWith(paths.prefix) ? path.slice(paths.prefix.length) : []));
  const changes = await changesTo(inProject);
  // Git could not bring back a file that it does not track, such as a plan that it ignores.
  const known = new Set(inProject);
  const untracked = [...changes.keys()].filter((path) => !known.has(path)).map((path) => paths.prefix + path);
  const clean = new CleanCheckout(worktree, commit, changes, inProject);
  return withOnlyStagedFiles(worktree, async () =>
    withHidden(git.top, [...untracked, ...clean.built, ...(await unnamedSecretFiles(worktree))], async () => {
      try {
        await clean.reset();
        return await use(clean);
      } finally {
        await clean.undoWrites();
        await worktree.reset(commit);
      }
    }),
  );
}

/** The copies of the user's secret files that a worktree has by default, and not because `copy` names them. */
async function unnamedSecretFiles({ git, setup }: Checkout): Promise<string[]> {
  const { copied } = readRecord(git);
  if (setup.settings.copy.length > 0 || Object.keys(copied).length === 0) return [];
  return (await untrackedSecretFiles(git)).filter((path) => Object.hasOwn(copied, path) && !isEngineFile(path));
}

export class CleanCheckout {
  readonly worktree: Worktree;
  readonly commit: string;
  /** The commit's files, from the project's folder. */
  readonly tracked: readonly string[];
  /** What set-up has built. Commands get a copy, so that nothing built from changed files stays behind. */
  readonly built: readonly string[];
  #changes: FileTexts;
  #isAsCommitted = true;

  constructor(worktree: Worktree, commit: string, changes: FileTexts, tracked: readonly string[]) {
    this.worktree = worktree;
    this.commit = commit;
    this.tracked = tracked;
    this.built = builtBySetUp(worktree);
    this.#changes = changes;
  }

  /** How it differs from the commit after a `reset`. */
  get changes(): FileTexts {
    return this.#changes;
  }

  /** Like `reset`, but to these changes from now on. They may only be some of those that it was lent with. */
  async resetTo(changes: FileTexts): Promise<void> {
    if (changes.size === this.#changes.size) return;
    this.#changes = changes;
    await this.reset();
  }

  /** Undoes every write and every `change`. */
  async reset(): Promise<void> {
    if (!this.#isAsCommitted) await this.worktree.reset(this.commit);
    this.#isAsCommitted = false;
    copyHidden(this.worktree.git.top, this.built);
    await this.change(this.#changes);
    await this.undoWrites();
  }

  /** These changes are staged, so that `undoWrites` keeps them. */
  async change(files: FileTexts): Promise<void> {
    const { git, setup, paths } = this.worktree;
    const plain = [...files].filter(([path]) => canStandIn(git.top, paths.prefix + path));
    for (const [path, text] of plain) {
      const file = join(setup.root, path);
      const stats = statOf(file);
      // A link is replaced, since writing through it could reach a file of the user's.
      rmSync(file, { force: true, recursive: true });
      if (text === null) continue;
      mkdirSync(dirname(file), { recursive: true });
      const isProgram = text.startsWith('#!') || (stats?.isFile() && stats.mode & 0o100);
      writeFileSync(file, text, { mode: isProgram ? 0o755 : 0o644 });
    }
    await addToIndex(
      git,
      plain.map(([path]) => paths.prefix + path),
    );
  }

  /** Undoes what an agent or a command has written. */
  async undoWrites(): Promise<void> {
    const { git } = this.worktree;
    for (const path of await strayPaths(this.worktree, []))
      rmSync(join(git.top, path), { force: true, recursive: true });
    await restoreStaged(git, await filesWithUnstagedEdits(git));
  }

  /** While `use` runs, the files are a repository of their own with one commit, so that git shows no history. */
  withoutHistory<Result>(use: () => Promise<Result>): Promise<Result> {
    const { git } = this.worktree;
    return withHidden(git.top, ['.git'], async () => {
      await commitAsNewRepository(git);
      return use();
    });
  }
}
