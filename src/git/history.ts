import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parsePlan } from '../plan/parse.ts';
import { TRAILERS } from '../plan/trailers.ts';
import { type Git, REFLOG_MARK } from './git.ts';

/** Where HEAD belongs. */
export interface Anchor {
  base: string;
  branch: string | null;
}

const OPERATIONS = [
  { marker: 'MERGE_HEAD', name: 'merge' },
  { marker: 'rebase-merge', name: 'rebase' },
  { marker: 'rebase-apply/applying', name: 'am' },
  { marker: 'rebase-apply', name: 'rebase' },
  { marker: 'CHERRY_PICK_HEAD', name: 'cherry-pick' },
  { marker: 'REVERT_HEAD', name: 'revert' },
];

/** Ends the subject of a commit that stands for a task in the merge queue. */
export const YET_TO_LAND = ', yet to land';

export const OF_TASKS = ['--basic-regexp', `--grep=^${TRAILERS.task}:`];

/** The git command that is halfway through, if any. */
export function operationInProgress(git: Git): string | null {
  return OPERATIONS.find(({ marker }) => existsSync(join(git.gitDir, marker)))?.name ?? null;
}

export function refOf({ branch }: Pick<Anchor, 'branch'>): string {
  return branch === null ? 'HEAD' : `refs/heads/${branch}`;
}

/** The newest commit that the user, not vralphy or an agent, put on the branch since the anchor. */
export async function usersNewestCommit(git: Git, anchor: Anchor): Promise<string | null> {
  const reflog = await git.query(['log', '-g', '-500', '--format=%H %gs', refOf(anchor), '--']);
  for (const entry of reflog?.split('\n') ?? []) {
    const [commit = '', action = ''] = entry.split(' ', 2);
    if (commit === anchor.base) break;
    if (action !== '' && !action.startsWith(REFLOG_MARK)) return commit;
  }
  return null;
}

/** Whether a commit in this range is no task's, and changes more than vralphy's own files. */
export async function hasOtherWork(git: Git, range: string, own: { plan: string; guide: string }): Promise<boolean> {
  const notTasks = ['--invert-grep', ...OF_TASKS, `--grep=${YET_TO_LAND}$`];
  const paths = [own.plan, posix.dirname(own.guide)].map((path) => `:(exclude,literal)${path}`);
  return (await git.run(['rev-list', '-1', ...notTasks, range, '--', ...paths])) !== '';
}

/** The other branches that end in a commit that an agent made in this checkout, on top of the anchor. */
export async function branchesLeftBehind(git: Git, anchor: Anchor): Promise<string[]> {
  const format = '--format=%(objectname) %(refname:lstrip=2)';
  const ahead = (await git.run(['for-each-ref', '--contains', anchor.base, format, 'refs/heads']))
    .split('\n')
    .map((line) => line.split(' '))
    .filter(([tip, name]) => name && name !== anchor.branch && tip !== anchor.base);
  if (ahead.length === 0) return [];
  const reflog = await git.query(['log', '-g', '-500', '--format=%H %gs', 'HEAD', '--']);
  return ahead.flatMap(([tip, name = '']) => (reflog?.includes(`${tip} ${REFLOG_MARK}: `) ? name : []));
}

/** Whether some task of the plan is ticked or unticked on the way from one commit to the other. */
export async function ticksDiffer(git: Git, plan: string, from: string, to: string): Promise<boolean> {
  const tasksAt = async (commit: string) => parsePlan(await git.textAt(commit, plan)).tasks;
  const done = new Set(
    (await tasksAt(from)).filter(({ state }) => state === 'done').map(({ id, title }) => id ?? title),
  );
  return (await tasksAt(to)).some(({ id, title, state }) => (state === 'done') !== done.has(id ?? title));
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return (await git.query(['merge-base', '--is-ancestor', ancestor, commit])) !== null;
}

/** Points HEAD and the branch at the anchor. The index and the files stay as they are. */
export async function returnTo(git: Git, anchor: Anchor): Promise<void> {
  const operation = operationInProgress(git);
  if (operation) await git.run([operation, '--quit']);
  const why = `${REFLOG_MARK}: back to the last good commit`;
  await git.run(['update-ref', '-m', why, '--no-deref', refOf(anchor), anchor.base]);
  if (anchor.branch !== null) await git.run(['symbolic-ref', 'HEAD', refOf(anchor)]);
}

/** Lines of `<commit> <message>`, newest first. */
export async function listStashes(git: Git): Promise<string[]> {
  return (await git.query(['stash', 'list', '--format=%H %gs']))?.split('\n').filter(Boolean) ?? [];
}
