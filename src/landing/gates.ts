// What every change must pass before the project's checks are run on it.

import { readlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Setup } from '../config/setup.ts';
import { listed } from '../formats/wording.ts';
import { isCommittedContent } from '../git/blobs.ts';
import type { Git } from '../git/git.ts';
import { DISPLACED, hasConflictMarkers } from '../git/patches.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import { fingerprint, statOf } from '../system/file-contents.ts';
import { contains, realPath } from '../system/sandbox/rules.ts';
import { readRecord } from '../workspace/set-up/record.ts';
import type { Gate } from './landing.ts';
import { leakedSecrets } from './secret-scan.ts';

/** A file such as `{}` may equal one of the user's by chance. */
const SMALLEST_TELLING_COPY = 16;

/** What stops a change, whether or not the checks would notice it. */
export function contentGate({ git, setup }: { git: Git; setup: Setup }): Gate {
  return async ({ files }) =>
    unresolvedConflict(setup.root, files) ??
    absoluteLink(git, setup.root, files) ??
    (await leakedSecrets(git, setup, files)) ??
    copyOfUsersFile(git, setup.root, files);
}

function unresolvedConflict(root: string, files: readonly ChangedFile[]): Failure | null {
  const displaced = files.flatMap(({ path, status }) => (status === 'added' && DISPLACED.test(path) ? path : []));
  if (displaced.length > 0) return failure(`a conflict left ${listed(displaced)}: move or remove that`, '', 'conflict');
  const marked = files.map(({ path }) => path).filter((path) => hasConflictMarkers(root, path));
  return marked.length > 0 ? failure(`conflict markers are still in ${listed(marked)}`, '', 'conflict') : null;
}

/** Such a link works here, and leads nowhere in anyone else's clone. */
function absoluteLink(git: Git, root: string, files: readonly ChangedFile[]): Failure | null {
  const links = files.filter(({ path, status }) => {
    if (status === 'deleted' || !statOf(join(root, path))?.isSymbolicLink()) return false;
    const target = readlinkSync(join(root, path));
    const leadsInto = (top: string | null) =>
      top !== null && (contains(top, target) || contains(top, realPath(target)));
    return isAbsolute(target) && [git.top, readRecord(git).checkout].some(leadsInto);
  });
  if (links.length === 0) return null;
  return failure(
    `a link leads into this project by an absolute path: ${listed(links.map(({ path }) => path))}`,
    'No other clone has that path. Link by a relative path, to a file that is committed.',
  );
}

/** The files that a worktree got from the checkout stay uncommitted under any name. */
async function copyOfUsersFile(git: Git, root: string, files: readonly ChangedFile[]): Promise<Failure | null> {
  const sizeOf = (path: string) => statOf(join(root, path))?.size ?? 0;
  const written = files.filter(({ path, status }) => status !== 'deleted' && sizeOf(path) >= SMALLEST_TELLING_COPY);
  const copied = written.length > 0 ? Object.entries(readRecord(git).copied) : [];
  const originals = new Map(copied.map(([path, print]) => [print, path]));
  for (const { path } of originals.size > 0 ? written : []) {
    const original = statOf(join(root, path))?.isFile() && originals.get(fingerprint(root, path));
    if (!original || (await isCommittedContent(git, join(root, path)))) continue;
    return failure(
      `${path} is a copy of ${original}, which the user keeps out of git`,
      'Remove it, or write it afresh with sample values. If the task needs this very file, write blocked: on it.',
    );
  }
  return null;
}
