import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readToSearch } from '../system/file-contents.ts';
import { writeWhole } from '../system/files.ts';
import type { Git } from './git.ts';
import { addToIndex, unstageAllButForced } from './staging.ts';
import { followSubmodules } from './submodules.ts';

/** Attributes can give a marker any length, and put it in UTF-16. */
const OWN_MARKER = /^>+ [0-9a-f]+ \(Unverified: /m;
/** Where one side made a folder of a file, git leaves the file under such a name. */
export const DISPLACED = /~(HEAD|[0-9a-f]+ \(Unverified: [^/]*\))$/;

/** The changes of a commit, or their reverse. */
export interface Patch {
  verb: 'cherry-pick' | 'revert';
  commit: string;
}

/** Stages a patch. Returns the files that conflict or, where other changes in the tree are in the way, what git said. */
export async function stagePatch(git: Git, { verb, commit }: Patch, guide: string): Promise<string[] | string> {
  const { exitCode, stderr } = await git.attempt(['-c', 'rerere.enabled=false', verb, '--no-commit', commit]);
  // Even without a commit, a revert counts as in progress until it is ended.
  if (verb === 'revert') await git.run(['revert', '--quit']);
  await followSubmodules(git, 'HEAD');
  if (exitCode === 0) return [];
  const unmerged = new Set(await git.paths('diff-files', '--name-only', '--diff-filter=U'));
  return unmerged.size > 0 ? conflictsBeyondGuide(git, [...unmerged], guide) : stderr;
}

/** Merges the work under a ref into the tree as plain changes. Returns the files that conflict, or `null` if it could not. */
export async function applyKeptWork(git: Git, ref: string, guide: string): Promise<string[] | null> {
  const conflicts = await stagePatch(git, { verb: 'cherry-pick', commit: ref }, guide);
  if (typeof conflicts === 'string') return null;
  await unstageAllButForced(git);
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

export function hasConflictMarkers(folder: string, path: string): boolean {
  return OWN_MARKER.test(readToSearch(join(folder, path))?.toString('latin1').replaceAll('\0', '') ?? '');
}
