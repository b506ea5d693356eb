import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { filesWithUnstagedEdits, restoreStaged } from '../git/staging.ts';
import { statOf } from '../system/file-contents.ts';
import { strayPaths, type Tree } from './hide-files.ts';

/** For a worktree whose work is staged. What earlier checks wrote stays, since a later one may need their build. */
export async function undoCheckWrites(tree: Tree, sinceMs: number): Promise<void> {
  const { git } = tree;
  for (const path of await strayPaths(tree)) removeNew(join(git.top, path), sinceMs);
  const edited = await filesWithUnstagedEdits(git);
  await restoreStaged(
    git,
    edited.filter((path) => (statOf(join(git.top, path))?.ctimeMs ?? sinceMs) >= sinceMs),
  );
}

function removeNew(path: string, sinceMs: number): void {
  const stats = statOf(path);
  if (!stats) return;
  if ((stats.birthtimeMs || stats.ctimeMs) >= sinceMs) rmSync(path, { recursive: true, force: true });
  else if (stats.isDirectory()) for (const name of readdirSync(path)) removeNew(join(path, name), sinceMs);
}
