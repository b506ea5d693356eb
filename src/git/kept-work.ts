import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../documents/wording.ts';
import { failure, type Gate } from '../kernel/ports.ts';
import { statOf } from './copies.ts';
import type { Git } from './git.ts';

/** The plan and reports name these refs, so they stay. */
const PARKED = 'refs/vralphy/parked/';
const OWN_MARKER = /^>{7} [0-9a-f]+ \(Unverified: /m;
const LARGEST_SEARCHED = 8 * 1024 * 1024;

/**
 * Merges the work under a ref into the tree as plain changes, and drops the ref once nothing depends on it.
 * Returns the files left with conflicts, or `null` where other changes in the tree are in the way.
 */
export async function applyKeptWork(git: Git, ref: string): Promise<string[] | null> {
  const { exitCode } = await git.attempt(['-c', 'rerere.enabled=false', 'cherry-pick', '--no-commit', ref]);
  const unmerged =
    exitCode === 0 ? '' : await git.run(['diff', '--name-only', '--no-relative', '--diff-filter=U', '-z']);
  const conflicts = unmerged.split('\0').filter(Boolean);
  if (exitCode !== 0 && conflicts.length === 0) return null;
  await git.run(['reset', '--quiet']);
  if (conflicts.length === 0 && !ref.startsWith(PARKED)) await git.run(['update-ref', '-d', ref]);
  return conflicts;
}

export async function newestParkedRef(git: Git, taskId: string): Promise<string | null> {
  const newest = ['for-each-ref', '--count=1', '--sort=-version:refname', '--format=%(refname)'];
  return (await git.run([...newest, PARKED + taskId])) || null;
}

/** Stops a change that still holds the markers of such a conflict, which checks need not notice. */
export function conflictGate(root: string): Gate {
  const hasMarker = (path: string) => {
    const stats = statOf(join(root, path));
    return (
      stats?.isFile() && stats.size <= LARGEST_SEARCHED && OWN_MARKER.test(readFileSync(join(root, path), 'latin1'))
    );
  };
  return async ({ files }) => {
    const marked = files.map(({ path }) => path).filter(hasMarker);
    return marked.length > 0 ? failure(`conflict markers are still in ${listed(marked)}`, '', 'conflict') : null;
  };
}
