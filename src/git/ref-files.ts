// A task asks where HEAD is a dozen times, and starting git costs far more than reading a file. These read the plain
// cases, and leave all others to git: a packed ref, a reftable, a branch with no commit, a ref that names another.

import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../errors.ts';
import { commonDirOf, type Repository } from '../system/repository.ts';

const OBJECT_ID = /^([\da-f]{40}|[\da-f]{64})\n$/;

/** HEAD's commit and its branch, which is `null` when detached. Without an answer, ask git. */
export function readHeadFiles(repository: Repository): { commit: string; branch: string | null } | undefined {
  const head = textOf(join(repository.gitDir, 'HEAD'));
  const branch = /^ref: refs\/heads\/(.+)\n$/.exec(head)?.[1] ?? null;
  const commit = OBJECT_ID.exec(branch ? textOf(join(commonDirOf(repository), 'refs/heads', branch)) : head)?.[1];
  return commit ? { commit, branch } : undefined;
}

export function mayHaveReflog(repository: Repository, ref: string): boolean {
  const commonDir = commonDirOf(repository);
  return existsSync(join(commonDir, 'logs', ref)) || existsSync(join(commonDir, 'reftable'));
}

/** Empty for a link, which is an old way to make one ref name another. */
function textOf(file: string): string {
  return bestEffort(() => (lstatSync(file).isFile() ? readFileSync(file, 'utf8') : '')) ?? '';
}
