import { UserError } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { isUnfitToAdd } from '../git/file-kinds.ts';
import type { Git } from '../git/git.ts';
import { filesWithUnstagedEdits } from '../git/staging.ts';
import { isUntracked, overlookedFiles, readStatus, type Status, type StatusEntry } from '../git/status.ts';
import type { Fingerprints } from '../journal/checkpoint.ts';
import type { RunHeader } from '../kernel/events.ts';
import { fingerprint } from '../system/file-contents.ts';
import type { Checkout } from './checkout.ts';

/** Whose each uncommitted change is. Paths are from the top of the repository. */
export interface Changes {
  status: Status;
  /** The user's changes, which stop a build in place. */
  theirs: string[];
  /** Specs, the plan and `.vralphy/`, which a build commits first. */
  own: string[];
  /** Own files that changed while an agent ran. */
  unconfirmed: string[];
  /** The partial work that an earlier run left, and that nobody has changed since. */
  partial: Fingerprints;
  /** Files that git lists as changed, though a commit of them would change nothing. */
  noise: string[];
  /** Files marked `skip-worktree` or `assume-unchanged`. */
  overlooked: string[];
}

export async function classifyChanges({ git, checkpoint, paths }: Checkout): Promise<Changes> {
  const status = await readStatus(git, { withIgnored: true });
  const left = checkpoint.data.underway?.work ?? {};
  const isWorthAdding = (path: string) =>
    !isWithin(path, [paths.prefix + LAYOUT.draft]) && !isUnfitToAdd(git.top, path);
  const real = new Set(await withoutLineEndNoise(git, status.entries));
  const noise = status.entries.filter((entry) => !real.has(entry)).map(({ path }) => path);
  const overlooked = await overlookedFiles(git);
  const changes: Changes = { status, theirs: [], own: [], unconfirmed: [], partial: {}, noise, overlooked };
  for (const entry of real) {
    const { path } = entry;
    if (left[path] !== undefined && left[path] === fingerprint(git.top, path)) changes.partial[path] = left[path];
    else if (isWithin(path, paths.own)) {
      if (entry.status !== 'added' || isWorthAdding(path)) changes.own.push(path);
    } else if (!isUntracked(entry) || Object.hasOwn(left, path)) changes.theirs.push(path);
  }
  const uncommitted = [
    ...status.entries.map(({ path }) => path),
    ...status.ignored.map((path) => path.replace(/\/$/, '')),
  ];
  changes.unconfirmed = checkpoint.data.unconfirmed.filter((path) => isWithin(path, uncommitted));
  return changes;
}

export function uncommittedObstacle({ theirs }: Changes): UserError | null {
  if (theirs.length === 0) return null;
  return new UserError(
    `You have uncommitted changes: ${listed(theirs, 20)}.`,
    'Commit or stash them, so that no task takes them along. Or build without --in-place, which leaves them be.',
  );
}

export function unconfirmedObstacle({ unconfirmed }: Changes): UserError | null {
  if (unconfirmed.length === 0) return null;
  return new UserError(
    `These changed while an agent ran, so the change may be the agent's: ${listed(unconfirmed, 20)}.`,
    'Read it with git diff. If it is yours, commit it or pass --trust-changes; if not, undo it.',
  );
}

/** With `autocrlf`, git's status lists a file whose size changed even if what would be committed did not. */
async function withoutLineEndNoise(git: Git, entries: StatusEntry[]): Promise<StatusEntry[]> {
  const isDoubtful = ({ status, staged, submodule }: StatusEntry) =>
    status === 'modified' && !staged && submodule === 'no';
  if (!entries.some(isDoubtful)) return entries;
  const differing = new Set(await filesWithUnstagedEdits(git));
  return entries.filter((entry) => !isDoubtful(entry) || differing.has(entry.path));
}

/** For a run's header: the user's uncommitted files, which no worktree has. */
export function unseenFiles({ paths }: Checkout, { status, partial, noise }: Changes): RunHeader['unseen'] {
  const isUsers = (path: string) =>
    !Object.hasOwn(partial, path) &&
    !noise.includes(path) &&
    !isWithin(path, paths.own) &&
    !isUnfitToAdd(paths.top, path);
  const files = status.entries.map(({ path }) => path).filter(isUsers);
  return files.length > 0 ? { paths: files.slice(0, 20), count: files.length } : undefined;
}
