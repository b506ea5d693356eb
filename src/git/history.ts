import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CommitRef } from '../kernel/events.ts';
import { parsePlan } from '../plan/parse.ts';
import { PARK_SUBJECT, TRAILERS } from '../plan/trailers.ts';
import { type Git, PLAIN_PATCH, REFLOG_MARK } from './git.ts';

/** Where HEAD belongs: at the last good commit, on this branch or detached. */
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

const MOST_COMMITS = 50;
const OF_TASKS = ['--basic-regexp', `--grep=^${TRAILERS.task}:`];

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

/** Whether the reflog shows that vralphy, or something that it ran, was the last to move the branch. */
export async function wasLastMovedByRun(git: Git, branch: string | null): Promise<boolean> {
  return (
    (await git.query(['log', '-g', '-1', '--format=%gs', refOf({ branch }), '--']))?.startsWith(REFLOG_MARK) ?? false
  );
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
  const tasksAt = async (commit: string) => parsePlan(await git.textAt(commit, plan), plan).tasks;
  const done = new Set(
    (await tasksAt(from)).filter(({ state }) => state === 'done').map(({ id, title }) => id ?? title),
  );
  return (await tasksAt(to)).some(({ id, title, state }) => (state === 'done') !== done.has(id ?? title));
}

export async function isAncestor(git: Git, ancestor: string, commit: string): Promise<boolean> {
  return (await git.query(['merge-base', '--is-ancestor', ancestor, commit])) !== null;
}

/** Points HEAD and the branch at the anchor. The index and the files stay as they are. */
export async function returnTo(git: Git, anchor: { base: string | null; branch: string | null }): Promise<void> {
  const operation = operationInProgress(git);
  if (operation) await git.run([operation, '--quit']);
  const why = `${REFLOG_MARK}: back to the last good commit`;
  // With no base the branch had no commit yet, and so did not exist.
  const update = anchor.base === null ? ['-d', refOf(anchor)] : [refOf(anchor), anchor.base];
  await git.run(['update-ref', '-m', why, '--no-deref', ...update]);
  if (anchor.branch !== null) await git.run(['symbolic-ref', 'HEAD', refOf(anchor)]);
}

export function mergeBase(git: Git, one: string, other: string): Promise<string | null> {
  return git.query(['merge-base', one, other]);
}

/** What `tip` has that neither `base` nor HEAD has, oldest first. */
export async function commitsBeyond(git: Git, base: string, tip: string): Promise<string[]> {
  const list = await git.run(['rev-list', '--reverse', '--topo-order', '--no-merges', tip, `^${base}`, '^HEAD', '--']);
  return list.split('\n').filter(Boolean);
}

/** The newest commit up to `tip` that landed a task, or `''`. */
export function newestTaskCommit(git: Git, tip: string): Promise<string> {
  return git.run(['rev-list', '-1', ...OF_TASKS, tip, '--']);
}

/** Whether a commit on the anchor's branch, later than its base, has this tree. */
export async function hasTreeSince(git: Git, anchor: Anchor, tree: string): Promise<boolean> {
  const trees = await git.query(['log', '--format=%T', `${anchor.base}..${refOf(anchor)}`, '--']);
  return trees?.split('\n').includes(tree) ?? false;
}

/** Empty where git has no such commit. */
export async function commitMessageOf(git: Git, commit: string): Promise<string> {
  return (await git.query(['log', '-1', '--format=%B', commit, '--'])) ?? '';
}

/** The commits up to `tip` that change something in the folder `prefix`, newest first. */
export async function commitsIn(git: Git, tip: string, prefix: string): Promise<{ commit: string; message: string }[]> {
  const log = await git.query(['log', '-z', '--format=%H %B', tip, '--', `:(top)${prefix}`]);
  return [...(log ?? '').matchAll(/(\w+) ([^\0]*)/g)].map(([, commit = '', message = '']) => ({ commit, message }));
}

export function pathsChangedBy(git: Git, commit: string): Promise<string[]> {
  return git.paths('diff-tree', '-r', '--name-only', '--no-commit-id', commit);
}

/** The new path of each file under `prefix` that has moved between two commits, by its old one. Both are from there. */
export async function renamesBetween(git: Git, from: string, to: string, prefix: string): Promise<Map<string, string>> {
  const only = [
    '--name-status',
    '--find-renames',
    '--diff-filter=R',
    prefix ? `--relative=${prefix}` : '--no-relative',
  ];
  const output = (await git.query(['diff', '-z', ...only, from, to])) ?? '';
  return new Map([...output.matchAll(/R\d+\0([^\0]+)\0([^\0]+)/g)].map(([, old = '', now = '']) => [old, now]));
}

export function oneLineLog(git: Git): Promise<string> {
  return git.run(['log', '--oneline', '--no-decorate']);
}

/** Gives a function that tells which commits have come since it was last called, oldest first. */
export async function watchCommits(git: Git | null): Promise<() => Promise<CommitRef[]>> {
  if (!git) return async () => [];
  let head = await git.resolve('HEAD');
  return async () => {
    const log = await git.query(['log', `-${MOST_COMMITS}`, '--format=%H %s', head ? `${head}..HEAD` : 'HEAD', '--']);
    const commits = [...(log ?? '').matchAll(/^(\w+) (.*)$/gm)].map(([, id = '', subject = '']) => ({ id, subject }));
    head = commits[0]?.id ?? (await git.resolve('HEAD'));
    return commits.reverse();
  };
}

/** Not so once git has cleaned one of them away. */
export async function hasCommits(git: Git, commits: readonly string[]): Promise<boolean> {
  return (await git.query(['rev-parse', ...commits.map((commit) => `${commit}^{commit}`)])) !== null;
}

const PATCHES = [...PLAIN_PATCH, '--text', '--format=', '--unified=0', '-m'];

/** The plan in HEAD, and the patches of earlier commits that added or removed a line which holds `label`. */
export async function planTextsWith(git: Git, plan: string, label: string): Promise<string[]> {
  const commits = await commitsToSearch(git, plan);
  if (commits.length === 0) return [];
  const search = ['log', ...PATCHES, `-G${label}`, '--no-walk', '--stdin', '--', `:(literal)${plan}`];
  return Promise.all([git.textAt('HEAD', plan), git.run(search, `${commits.join('\n')}\n`)]);
}

/**
 * Most of a plan's history is ticks and notes, and to search a commit is to read the whole plan twice. So a commit that
 * lands or parks a task is searched only if it made the plan shorter, which git can tell without reading it.
 */
async function commitsToSearch(git: Git, plan: string): Promise<string[]> {
  const changing = async (...filters: string[]) =>
    (await git.query(['rev-list', ...filters, 'HEAD', '--', `:(literal)${plan}`]))?.match(/\w+/g) ?? [];
  const [all, ours] = await Promise.all([changing(), changing(`--grep=^${TRAILERS.task}:`, `--grep=^${PARK_SUBJECT}`)]);
  const versions = ours.map((commit) => `${commit}~:${plan}\n${commit}:${plan}\n`).join('');
  const sizes = (await git.run(['cat-file', '--batch-check=%(objectsize)'], versions)).split('\n');
  const routine = new Set(ours.filter((_, at) => Number(sizes[2 * at]) <= Number(sizes[2 * at + 1])));
  return all.filter((commit) => !routine.has(commit));
}
