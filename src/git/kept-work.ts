import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../formats/wording.ts';
import { failure, type Gate } from '../kernel/ports.ts';
import { readToSearch } from '../system/file-contents.ts';
import { writeWhole } from '../system/files.ts';
import { addToIndex } from './committer.ts';
import type { Git } from './git.ts';

/** The plan and reports name these refs, so they stay. */
export const PARKED = 'refs/vralphy/parked/';
/** Attributes can give a marker any length, and put it in UTF-16. */
const OWN_MARKER = /^>+ [0-9a-f]+ \(Unverified: /m;
/** Where one side made a folder of a file, git leaves the file under such a name. */
const DISPLACED = /~(HEAD|[0-9a-f]+ \(Unverified: [^/]*\))$/;

/**
 * Runs a cherry-pick or a revert that makes no commit. Returns the files left with conflicts, or what git said where
 * other changes in the tree are in the way.
 */
export async function stagePatch(git: Git, command: readonly string[], guide: string): Promise<string[] | string> {
  const { exitCode, stderr } = await git.attempt(['-c', 'rerere.enabled=false', ...command]);
  if (exitCode === 0) return [];
  const unmerged = new Set(await git.paths('diff-files', '--name-only', '--diff-filter=U'));
  return unmerged.size > 0 ? conflictsBeyondGuide(git, [...unmerged], guide) : stderr;
}

/** Merges the work under a ref into the tree as plain changes. Returns the files that conflict, or `null` if it could not. */
export async function applyKeptWork(git: Git, ref: string, guide: string): Promise<string[] | null> {
  const conflicts = await stagePatch(git, ['cherry-pick', '--no-commit', ref], guide);
  if (typeof conflicts === 'string') return null;
  await git.run(['reset', '--quiet']);
  return conflicts;
}

/** Every agent is asked to keep the guide current, so where two did, the lines of both stay. Returns the other conflicts. */
async function conflictsBeyondGuide(git: Git, unmerged: string[], guide: string): Promise<string[]> {
  if (!unmerged.includes(guide)) return unmerged;
  const sideOf = (stage: number) => git.attempt(['cat-file', '--filters', `:${stage}:${guide}`]);
  const [ours, base, theirs] = await Promise.all([sideOf(2), sideOf(1), sideOf(3)]);
  if (ours.exitCode !== 0 || theirs.exitCode !== 0) return unmerged;
  const folder = join(git.gitDir, 'vralphy', 'guide');
  const files = [ours, base, theirs].map(({ stdout }, side) => {
    writeWhole(join(folder, String(side)), stdout);
    return join(folder, String(side));
  });
  const united = await git.attempt(['merge-file', '--union', '--stdout', ...files]);
  rmSync(folder, { recursive: true });
  if (united.exitCode !== 0) return unmerged;
  writeWhole(join(git.top, guide), united.stdout);
  await addToIndex(git, [guide]);
  return unmerged.filter((path) => path !== guide);
}

export async function newestParkedRef(git: Git, taskId: string): Promise<string | null> {
  const newest = ['for-each-ref', '--count=1', '--sort=-version:refname', '--format=%(refname)'];
  return (await git.run([...newest, PARKED + taskId])) || null;
}

export function hasConflictMarkers(folder: string, path: string): boolean {
  return OWN_MARKER.test(readToSearch(join(folder, path))?.toString('latin1').replaceAll('\0', '') ?? '');
}

/** Stops a change that still holds the markers of such a conflict, which checks need not notice. */
export function conflictGate(root: string): Gate {
  return async ({ files }) => {
    const displaced = files.flatMap(({ path, status }) => (status === 'added' && DISPLACED.test(path) ? path : []));
    if (displaced.length > 0)
      return failure(`a conflict left ${listed(displaced)}: move or remove that`, '', 'conflict');
    const marked = files.map(({ path }) => path).filter((path) => hasConflictMarkers(root, path));
    return marked.length > 0 ? failure(`conflict markers are still in ${listed(marked)}`, '', 'conflict') : null;
  };
}
