// Invariant: afterwards the worktree holds its real files again, even after a kill, and nothing that was built from one
// version of a file is taken for a build of the other.

import { chmodSync, cpSync, existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { repositoryOf } from '../config/project.ts';
import { isWithin } from '../formats/layout.ts';
import { filesWithUnstagedEdits, restoreStaged } from '../git/staging.ts';
import { statOf } from '../system/file-contents.ts';
import { hiddenPathOf, makeWayForStandIns, strayPaths, type Tree, withOnlyStagedFiles } from './hide-files.ts';
import { builtPaths } from './set-up/record.ts';

/**
 * Runs something in one of vralphy's worktrees with other texts in the place of some files. Their paths are from the
 * project, and `null` removes one. As with checks, `run` sees only what is staged and what set-up provides, so it has to
 * do any build step itself. What it writes is thrown away. Do not call it inside `withOnlyStagedFiles`.
 */
export function withReplacedFiles<Result>(
  tree: Tree,
  texts: ReadonlyMap<string, string | null>,
  run: () => Promise<Result>,
): Promise<Result> {
  const { git } = tree;
  const { top } = git;
  const { prefix } = repositoryOf(tree.setup);
  return withOnlyStagedFiles(tree, async () => {
    const files = [...texts]
      .map(([path, text]) => ({ path: posix.join(prefix, path), text }))
      .filter(({ path }) => canStandIn(top, path));
    // Set-up may have built the project, and a build of the stand-ins must not take that build's place.
    const built = builtBySetUp(tree);
    const paths = [...files.map(({ path }) => path), ...built];
    const untouched = [...paths, ...(await filesWithUnstagedEdits(git))];
    makeWayForStandIns(top, paths);
    copyHidden(top, built);
    for (const { path, text } of files) if (text !== null) writeStandIn(top, path, text);
    try {
      return await run();
    } finally {
      for (const path of await strayPaths(tree)) rmSync(join(top, path), { recursive: true, force: true });
      await restoreStaged(
        git,
        (await filesWithUnstagedEdits(git)).filter((path) => !isWithin(path, untouched)),
      );
    }
  });
}

export function builtBySetUp({ git }: Tree): string[] {
  return builtPaths(git).filter((path) => statOf(join(git.top, path)));
}

/** Puts a fresh copy of each of these hidden files or folders in its place. */
export function copyHidden(top: string, paths: readonly string[]): void {
  for (const path of paths) {
    rmSync(join(top, path), { recursive: true, force: true });
    cpSync(hiddenPathOf(top, path), join(top, path), {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
    });
  }
}

/** Not so for a submodule, or where a link would lead the write to another place. */
export function canStandIn(top: string, path: string): boolean {
  let folder = dirname(path);
  while (!statOf(join(top, folder))) folder = dirname(folder);
  const isPlain =
    existsSync(join(top, folder, '/')) && realpathSync(join(top, folder)) === join(realpathSync(top), folder);
  return isPlain && !statOf(join(top, path))?.isDirectory();
}

function writeStandIn(top: string, path: string, text: string): void {
  const file = join(top, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  chmodSync(file, statOf(hiddenPathOf(top, path))?.mode ?? 0o755);
}
