// Invariant: at most one living process holds the lock, and a dead one never blocks it.
//
// The lock is a folder that holds one empty file, named after its owner. A contender prepares such a folder and
// renames it into place, which fails if a folder with a file in it is there. To clear a dead owner away, only that
// owner's file is removed, so a slow contender cannot remove the lock that a quicker one has just taken.

import { rmdirSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bestEffort, codeOf } from '../errors.ts';
import { namesInFolder } from './files.ts';
import { isAlive, ownIdentity, type ProcessIdentity } from './identity.ts';

const LOCK = 'lock';
const OCCUPIED = ['ENOTEMPTY', 'EEXIST'];

/** Takes the lock that is kept in `folder`, or gives the pid of the living process that has it. */
export async function acquireLock(folder: string): Promise<{ release(): void } | { heldBy: number }> {
  const lock = join(folder, LOCK);
  await mkdir(folder, { recursive: true });
  const claim = await mkdtemp(`${lock}-`);
  const name = nameOf(ownIdentity(), claim.slice(lock.length + 1));
  try {
    await writeFile(join(claim, name), '');
    for (;;) {
      const names = namesInFolder(lock);
      const heldBy = livingOwner(names);
      if (heldBy !== null) return { heldBy };
      removeOwners(lock, names);
      if (await renameIfFree(claim, lock)) return { release: () => removeOwners(lock, [name]) };
    }
  } finally {
    await rm(claim, { recursive: true, force: true });
  }
}

/** The pid of the living process that has the lock. */
export function lockHolder(folder: string): number | null {
  return livingOwner(namesInFolder(join(folder, LOCK)));
}

function nameOf({ pid, started }: ProcessIdentity, claimId: string): string {
  return `${pid}.${Buffer.from(started).toString('hex')}.${claimId}`;
}

function livingOwner(names: string[]): number | null {
  const owners = names.map((name) => {
    const [pid, started = ''] = name.split('.');
    return { pid: Number(pid), started: Buffer.from(started, 'hex').toString() };
  });
  return owners.find(isAlive)?.pid ?? null;
}

function removeOwners(lock: string, names: string[]): void {
  for (const name of names) rmSync(join(lock, name), { recursive: true, force: true });
  // It may be gone already, or have a new owner.
  bestEffort(() => rmdirSync(lock));
}

async function renameIfFree(claim: string, lock: string): Promise<boolean> {
  try {
    await rename(claim, lock);
    return true;
  } catch (error) {
    if (OCCUPIED.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}
