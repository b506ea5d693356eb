import type { ChangedFile } from '../kernel/check.ts';
import type { Git } from './git.ts';
import { changedModesAndCase } from './modes-and-case.ts';

export interface StatusEntry extends ChangedFile {
  /** The index differs from HEAD. */
  staged: boolean;
  /** The file differs from the index, or is untracked. */
  unstaged: boolean;
  submodule: 'no' | 'moved' | 'dirty';
}

export interface Status {
  /** `null` before the first commit. */
  head: string | null;
  /** `null` when HEAD is detached. */
  branch: string | null;
  entries: StatusEntry[];
  /** A folder ends in `/`. */
  ignored: string[];
}

const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10 };

export async function readStatus(git: Git, { withIgnored = false } = {}): Promise<Status> {
  const output = await git.run([
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=untracked',
    ...(withIgnored ? ['--ignored=matching'] : []),
  ]);
  const status: Status = { head: null, branch: null, entries: [], ignored: [] };
  const entries = new Map<string, StatusEntry>();
  for (const record of output.split('\0')) {
    const fields = record.split(' ');
    const [kind = '', key = '', value = ''] = fields;
    const pathAt = FIELDS_BEFORE_PATH[kind];
    const path = fields.slice(pathAt ?? 1).join(' ');
    if (pathAt) entries.set(path, trackedEntry(path, key, value));
    else if (kind === '!') status.ignored.push(path);
    else if (kind === '?') {
      // `git rm --cached` lists one file twice: as deleted, and as untracked.
      const staged = entries.has(path);
      entries.set(path, { path, status: staged ? 'modified' : 'added', staged, unstaged: true, submodule: 'no' });
    } else if (key === 'branch.oid' && value !== '(initial)') status.head = value;
    else if (key === 'branch.head' && value !== '(detached)') status.branch = value;
  }
  for (const file of await changedModesAndCase(git))
    entries.set(file.path, { staged: false, submodule: 'no', ...file, ...entries.get(file.path), unstaged: true });
  return { ...status, entries: [...entries.values()] };
}

/** The files marked `skip-worktree` or `assume-unchanged`, whose changes a status leaves out. */
export async function overlookedFiles(git: Git): Promise<string[]> {
  return (await git.run(['ls-files', '-v', '-z'])).match(/(?<=(?:^|\0)[Ssh] )[^\0]+/g) ?? [];
}

export function isUntracked(entry: StatusEntry): boolean {
  return entry.status === 'added' && !entry.staged;
}

function trackedEntry(path: string, [index, tree]: string, submodule: string): StatusEntry {
  const isNew = index === 'A' || tree === 'A';
  return {
    path,
    status: isNew ? 'added' : index === 'D' || tree === 'D' ? 'deleted' : 'modified',
    // `git add --intent-to-add` shows on the side of the tree, but is in the index.
    staged: index !== '.' || isNew,
    unstaged: tree !== '.',
    submodule: submodule[0] !== 'S' ? 'no' : submodule[2] === 'M' ? 'dirty' : 'moved',
  };
}
