import { setRef } from '../git/refs.ts';
import {
  removeSeparateIndex,
  stageSeparately,
  undoChangesIn,
  unstage,
  withSeparateIndex,
  writeTree,
} from '../git/staging.ts';
import type { Changes } from './changes.ts';
import type { Checkout } from './checkout.ts';

/**
 * Moves the partial work that a build in place has left in the user's checkout to the saved work, where a worktree can
 * resume it. The user's own changes, staged or not, stay as they are.
 */
export async function savePartialWork(checkout: Checkout, { status, partial }: Changes): Promise<void> {
  const { git, checkpoint, committer, userFiles, run } = checkout;
  if (!checkpoint.data.underway) return;
  const { work: _, ...record } = checkpoint.data.underway;
  const entries = status.entries.filter(({ path }) => Object.hasOwn(partial, path));
  const separate = withSeparateIndex(git);
  await stageSeparately(git, entries);
  const tree = await writeTree(separate);
  const label = `shelved/${record.taskId}`;
  const ref = entries.length > 0 ? `refs/vralphy/${label}/${run.id}-0` : null;
  if (ref) await setRef(git, ref, await committer.commitTree(tree, ['HEAD'], `Unverified: ${label}`));
  checkpoint.setSavedWork(record.taskId, { ...record, ref: ref ?? checkpoint.savedWorkOf(record.taskId)?.ref ?? null });

  await undoChangesIn(separate, tree);
  await unstage(git, Object.keys(partial));
  removeSeparateIndex(git);
  userFiles.restore(entries.filter(({ status }) => status === 'added').map(({ path }) => path));
  checkpoint.setUnderway(null);
  userFiles.close();
}
