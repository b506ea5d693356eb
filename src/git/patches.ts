import { join } from 'node:path';
import { diffLines } from 'diff';
import { readToSearch } from '../system/file-contents.ts';
import { writeWhole } from '../system/files.ts';
import { mergeLines, readSides, type Sides } from './conflicts.ts';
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

/**
 * Merges the work under a ref into the tree as plain changes. Returns the files that conflict, or `null` if it could not.
 * `resolve` is called while the index has all sides of each conflict, and returns the files that it has left.
 */
export async function applyKeptWork(
  git: Git,
  ref: string,
  guide: string,
  resolve?: (conflicts: string[]) => Promise<string[]>,
): Promise<string[] | null> {
  const conflicts = await stagePatch(git, { verb: 'cherry-pick', commit: ref }, guide);
  if (typeof conflicts === 'string') return null;
  const left = resolve && conflicts.length > 0 ? await resolve(conflicts) : conflicts;
  await unstageAllButForced(git);
  return left;
}

/** Every agent is asked to keep the guide current, so where two did, the lines of both stay. Returns the other conflicts. */
async function conflictsBeyondGuide(git: Git, unmerged: string[], guide: string): Promise<string[]> {
  const sides = unmerged.includes(guide) ? await readSides(git, guide) : null;
  const united = sides && (await mergeLines(git, sides, withLinesOfBoth));
  if (united === null) return unmerged;
  writeWhole(join(git.top, guide), united);
  await addToIndex(git, [guide]);
  return unmerged.filter((path) => path !== guide);
}

function withLinesOfBoth({ landed, work }: Sides): string {
  return diffLines(landed, work)
    .map(({ value }) => value)
    .join('');
}

export function hasConflictMarkers(folder: string, path: string): boolean {
  return OWN_MARKER.test(readToSearch(join(folder, path))?.toString('latin1').replaceAll('\0', '') ?? '');
}
