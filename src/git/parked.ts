import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gist } from '../documents/wording.ts';
import { UserError } from '../errors.ts';
import type { Fingerprints } from '../kernel/checkpoint.ts';
import { fingerprint } from './checkout.ts';
import type { Git } from './git.ts';

export async function newestParkedRef(git: Git, taskId: string): Promise<string | null> {
  const refs = await git.run([
    'for-each-ref',
    '--count=1',
    '--sort=-version:refname',
    '--format=%(refname)',
    `refs/vralphy/parked/${taskId}`,
  ]);
  return refs || null;
}

/** Applies parked work to the tree as plain changes: all of it, or none. */
export async function restoreParked(git: Git, ref: string, taskId: string): Promise<Fingerprints> {
  const folder = mkdtempSync(join(tmpdir(), 'vralphy-'));
  try {
    // Through a file, as a patch need not be UTF-8.
    const patch = join(folder, 'parked.patch');
    await git.run(['diff-tree', '--patch', '--binary', `--output=${patch}`, `${ref}~`, ref]);
    const { exitCode, stderr } = await git.attempt(['apply', '--whitespace=nowarn', '-C1', patch]);
    if (exitCode !== 0) {
      throw new UserError(
        `The parked work no longer fits the code: ${gist(stderr, 300)}`,
        `Run vralphy tasks retry ${taskId} to start afresh. Its brief names ${ref}, for the agent to read.`,
      );
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  const paths = (await git.run(['diff-tree', '-r', '-z', '--name-only', `${ref}~`, ref])).split('\0').filter(Boolean);
  return Object.fromEntries(paths.map((path) => [path, fingerprint(git.top, path)]));
}
