import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../../config/session.ts';
import { counted, listed } from '../../formats/wording.ts';
import { commitTree } from '../../git/committer.ts';
import { isInstalled, looksSecret } from '../../git/file-kinds.ts';
import { Git } from '../../git/git.ts';
import { branchTip, deleteBranch, setRef } from '../../git/refs.ts';
import { addToIndex, writeTree } from '../../git/staging.ts';
import { readStatus, type StatusEntry } from '../../git/status.ts';
import { removeWorktree } from '../../git/worktrees.ts';
import { duplicate, statOf } from '../../system/file-contents.ts';
import { leftoversAmong } from '../../workspace/artifact-need.ts';
import type { Loops } from './state.ts';
import { checkoutOf, type LoopSummary, loopsAt, requireIdle, requireOutside, summarizeLoop } from './state.ts';
import { pruneWorkers } from './workers.ts';

export async function discardLoop(session: Session, name: string, isConfirmed: boolean): Promise<void> {
  const { view, dialogue, flags } = session;
  const loops = loopsAt(session);
  const loop = loops.find(name);
  if (loop.removed) return view.say('result', `${loop.id} has been removed. Its work is kept at ${loop.removed.ref}`);
  requireIdle(loops, loop);
  requireOutside(loops, loop);
  const found = await summarizeLoop(loops, loop);
  if (dialogue && !isConfirmed && !flags.dryRun) {
    const question = `Discard ${loop.id}, with ${counted(found.pending.length, 'unmerged commit')}?`;
    if (!(await dialogue.confirm(question, false))) return;
    requireIdle(loops, loop);
  }
  await remove(session, loops, found, 'discarded');
}

/** Removes the loops that have nothing left to merge or resume, and idle workers' worktrees. */
export async function pruneLoops(session: Session): Promise<void> {
  const loops = loopsAt(session);
  let count = await pruneWorkers(session, loops.git);
  for (const loop of loops.all().filter(({ removed, top }) => !removed && top !== loops.git.top)) {
    const found = await summarizeLoop(loops, loop);
    const hasLostWorktree = found.state !== 'running' && found.pending.length === 0 && !checkoutOf(loop);
    if (found.state !== 'merged' && found.state !== 'empty' && !hasLostWorktree) continue;
    await remove(session, loops, found, 'pruned');
    count++;
  }
  if (count === 0) session.view.say('result', 'There is nothing to prune.');
}

async function remove(
  session: Session,
  loops: Loops,
  { loop, tip }: LoopSummary,
  what: 'discarded' | 'pruned',
): Promise<void> {
  const { git } = loops;
  if (session.flags.dryRun) return session.view.say('result', `would remove  ${loop.id}, in ${loop.top}`);
  const onBranch = await branchTip(git, loop.branch);
  const checkout = checkoutOf(loop);
  const folder = join(loops.folderOf(loop), 'files');
  const kept = checkout && (await keepWork(new Git(checkout, session.env), onBranch, folder));
  const ref = `refs/vralphy/loops/${loop.id}`;
  await setRef(git, ref, kept?.commit ?? onBranch ?? tip);
  await removeWorktree(git, loop.top);
  if (loop.ownsBranch) await deleteBranch(git, loop.branch);
  const copies = kept?.copied.length ? `\nCopied ${listed(kept.copied)} to ${folder}` : '';
  const text = `To get its work back: git branch ${loop.id} ${ref}${copies}`;
  loops.addEvent(loop, what, text, { removed: { tip, ref }, process: null });
  session.view.say('result', `Removed ${loop.id}. ${text}`);
}

/** Commits the worktree's uncommitted work. Secrets, leftovers and nested repositories are copied to `folder` instead. */
export async function keepWork(
  git: Git,
  onBranch: string | null,
  folder: string,
): Promise<{ commit: string; copied: string[] }> {
  const { head, entries } = await readStatus(git);
  const work = entries.filter(({ path, status }) => status !== 'added' || !isInstalled(git.top, path));
  const leftovers = leftoversAmong(git.top, work);
  const mustNotCommit = ({ path, status, submodule }: StatusEntry) =>
    leftovers.has(path) ||
    submodule === 'dirty' ||
    path.endsWith('/') ||
    (status === 'added' && looksSecret(git.top, path));
  const copied = work.filter(mustNotCommit).map(({ path }) => path);
  for (const path of copied) {
    const [from, to] = [join(git.top, path), join(folder, path)];
    if (statOf(from)?.isDirectory()) cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    else duplicate(from, to);
  }

  const paths = work.filter((entry) => !mustNotCommit(entry)).map(({ path }) => path);
  const parents = [...new Set([head, onBranch])].filter((commit) => commit !== null);
  if (paths.length === 0 && parents.length === 1 && parents[0]) return { commit: parents[0], copied };
  await addToIndex(git, paths);
  return { commit: await commitTree(git, await writeTree(git), parents, 'Unverified: partial work'), copied };
}
