// With `core.fileMode=false` git overlooks `chmod +x`, and with `core.ignoreCase` a rename that changes only letter case.
// The checks see both, so the commit must have them. A checkout with those settings often differs from git in such ways
// already, and that is no task's work. So the differences are recorded before any agent runs, and only new ones count.

import { dirname, join } from 'node:path';
import type { ChangedFile } from '../kernel/check.ts';
import { statOf } from '../system/file-contents.ts';
import { namesInFolder, readStored, writeWhole } from '../system/files.ts';
import type { Git } from './git.ts';

const SEE_MODES = ['-c', 'core.fileMode=true'];
const SEE_CASE = ['-c', 'core.ignoreCase=false'];

/** The paths that differed beforehand. `null` where git needs no help, or the disk has no modes. */
interface Known {
  modes: string[] | null;
  names: string[] | null;
}

const fileOf = (git: Git) => join(git.gitDir, 'vralphy', 'modes-and-case.json');
const knownIn = (git: Git): Known => readStored<Known>(fileOf(git)) ?? { modes: null, names: null };

/** Records what differs now, apart from the files of a task's partial work. */
export async function recordModesAndCase(git: Git, work: readonly string[] = []): Promise<void> {
  const listing = await git.query(['config', '--type=bool', '--get-regexp', '^core\\.(filemode|ignorecase)$']);
  // Of a setting that is given twice, the last counts, as it does for git.
  const settings = new Map(listing?.split('\n').map((line) => line.split(' ') as [string, string]));
  const [fileMode, ignoreCase] = [settings.get('core.filemode'), settings.get('core.ignorecase')];
  const others = (files: ChangedFile[]) => files.map(({ path }) => path).filter((path) => !work.includes(path));
  const known: Known = {
    modes: fileMode === 'false' && diskHasModes(git) ? others(await changedModes(git)) : null,
    names: ignoreCase === 'true' ? others(await changedCase(git)) : null,
  };
  if (JSON.stringify(known) !== JSON.stringify(knownIn(git))) writeWhole(fileOf(git), JSON.stringify(known));
}

/** The new differences between the files and the index that git's status leaves out. */
export async function changedModesAndCase(git: Git): Promise<ChangedFile[]> {
  const { modes, names } = knownIn(git);
  const without = (known: string[], files: ChangedFile[]) => {
    const old = new Set(known);
    return files.filter(({ path }) => !old.has(path));
  };
  return [
    ...(modes ? without(modes, await changedModes(git)) : []),
    ...(names ? without(names, await changedCase(git)) : []),
  ];
}

/** The arguments that make git see this file as it is, and whether it has been renamed in a way that git would miss. */
export function stagingRules(git: Git): (path: string) => { settings: string[]; isRenamed: boolean } {
  const known = knownIn(git);
  const [modes, names] = [known.modes && new Set(known.modes), known.names && new Set(known.names)];
  const hasOtherCase = caseTest(git.top);
  return (path) => {
    const seesCase = names !== null && !names.has(path);
    const settings = [...(modes && !modes.has(path) ? SEE_MODES : []), ...(seesCase ? SEE_CASE : [])];
    return { settings, isRenamed: seesCase && hasOtherCase(path) };
  };
}

/** The arguments with which a forced checkout also puts modes back. */
export function resettingModes(git: Git): string[] {
  return knownIn(git).modes ? SEE_MODES : [];
}

/** A disk with no modes shows every file as executable, even those that git has written for itself. */
function diskHasModes({ top }: Git): boolean {
  const stats = statOf(join(top, '.git', 'HEAD')) ?? statOf(join(top, '.git'));
  return ((stats?.mode ?? 0) & 0o100) === 0;
}

async function changedModes(git: Git): Promise<ChangedFile[]> {
  const output = await git.run([...SEE_MODES, 'diff-files', '--raw', '-z', '--ignore-submodules']);
  return [...output.matchAll(/:(\d+) (\d+) [^\0]+\0([^\0]+)\0/g)].flatMap(([, was, is, path = '']) =>
    was !== is && was?.startsWith('100') && is?.startsWith('100') ? [{ path, status: 'modified' as const }] : [],
  );
}

async function changedCase(git: Git): Promise<ChangedFile[]> {
  const others = (await git.run([...SEE_CASE, 'ls-files', '-z', '--others', '--exclude-standard'])).split('\0');
  const tracked = new Map((await git.paths('ls-files')).map((path) => [path.toLowerCase(), path]));
  const hasOtherCase = caseTest(git.top);
  return others.flatMap((path): ChangedFile[] => {
    const old = tracked.get(path.toLowerCase());
    if (!old) return [];
    return [{ path, status: 'added' }, ...(hasOtherCase(old) ? [{ path: old, status: 'deleted' as const }] : [])];
  });
}

/** Gives a test of whether the disk has a path only in other letter case. macOS may store accents in another form. */
function caseTest(top: string): (path: string) => boolean {
  const listings = new Map<string, string[]>();
  const test = (path: string): boolean => {
    const folder = dirname(path);
    const names = listings.get(folder) ?? namesInFolder(join(top, folder)).map((name) => name.normalize());
    listings.set(folder, names);
    const name = path.slice(path.lastIndexOf('/') + 1).normalize();
    if (!names.includes(name) && names.some((other) => other.toLowerCase() === name.toLowerCase())) return true;
    return folder !== '.' && test(folder);
  };
  return test;
}
