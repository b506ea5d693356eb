import type { ChangedFile } from '../kernel/check.ts';
import type { SpecReference } from '../plan/references.ts';
import { bodyOf, type Proof, planNameIn, TRAILERS, trailersIn } from '../plan/trailers.ts';
import type { Git } from './git.ts';
import { YET_TO_LAND } from './history.ts';

/** A commit that landed a task, as its trailers describe it. */
export interface TaskCommit {
  commit: string;
  authoredAt: string;
  subject: string;
  message: string;
  taskId: string;
  /** The tasks that were built in one call with it, itself included. Those of a squash are not. */
  group: string[];
  proof: Proof;
  specs: SpecReference[];
  isReverted: boolean;
}

export interface TouchedFile extends ChangedFile {
  added: number;
  removed: number;
  /** The ids of its blobs. */
  before: string;
  after: string;
}

const LOG = ['log', '--no-color', '--no-notes', '--basic-regexp', '-z'];
const PROOFS: readonly Proof[] = ['challenged', 'own-check', 'passed-before', 'unchecked'];
export const REVERTED_COMMIT = /(?<=^This reverts commit )\w+/gm;
const RAW_RECORD = /^\n?:\d+ \d+ (\w+) (\w+) (\w)/;

/** One plan of the project whose folder is `prefix`. */
export interface PlanScope {
  prefix: string;
  planName: string;
}

/** A plan's task commits in `range`, newest first. A `git revert` counts like a drop, unless it was itself reverted. */
export async function taskCommits(git: Git, { prefix, planName }: PlanScope, range = ['HEAD']): Promise<TaskCommit[]> {
  const patterns = [`${TRAILERS.task}:`, `${TRAILERS.reverts}:`, 'This reverts commit '].map(
    (one) => `--grep=^ *${one}`,
  );
  const scope = prefix ? [`:(literal)${prefix}`] : [];
  const output = await git.query([
    ...LOG,
    '--date-order',
    ...patterns,
    '--format=%H%n%at%n%B',
    ...range,
    '--',
    ...scope,
  ]);
  // The commits and task ids that later commits revert.
  const reverted = new Set<string>();
  const found: TaskCommit[] = [];
  for (const message of output?.split('\0') ?? []) {
    const [commit = '', authoredAt = '', subject = ''] = message.split('\n', 3);
    for (const paragraph of bodyOf(message)) {
      const isOfPlan = planNameIn([paragraph]) === planName;
      const valuesOf = (key: string) => (isOfPlan ? trailersIn([paragraph], key) : []);
      const reverts = [...valuesOf(TRAILERS.reverts), ...(paragraph.match(REVERTED_COMMIT) ?? [])];
      if (!reverted.has(commit)) for (const name of reverts) reverted.add(name);
      const proof = PROOFS.find((one) => valuesOf(TRAILERS.proof).includes(one)) ?? 'general';
      const facts = { commit, authoredAt, subject, message, proof, specs: valuesOf(TRAILERS.spec).map(citationIn) };
      // A drop names the task's id, which survives a rebase. It is used up on the newest commit with that id,
      // because an older plan may have used the same one.
      const group = valuesOf(TRAILERS.task);
      for (const taskId of group)
        found.push({ ...facts, taskId, group, isReverted: reverted.delete(taskId) || reverted.has(commit) });
    }
  }
  return found;
}

/** The ids of the tasks that have landed and have not been reverted. */
export class LandedIds extends Set<string> {
  /** The ids whose last commit was reverted. No new task may take one. */
  readonly reverted = new Set<string>();
}

export async function landedTaskIds(git: Git, scope: PlanScope): Promise<LandedIds> {
  const landed = new LandedIds();
  for (const { taskId, isReverted } of await taskCommits(git, scope))
    if (!landed.has(taskId) && !landed.reverted.has(taskId)) (isReverted ? landed.reverted : landed).add(taskId);
  return landed;
}

/** The tasks in `range` that changed any of these files, including those that are still in the merge queue. */
export async function tasksThatChanged(git: Git, range: string, paths: readonly string[]): Promise<string[]> {
  const output = await git.query([...LOG, '--format=%B', range, '--', ...paths.map((path) => `:(literal)${path}`)]);
  return (output?.split('\0') ?? []).flatMap((message) => {
    const subject = message.trim();
    return subject.endsWith(YET_TO_LAND) ? subject.slice(0, -YET_TO_LAND.length) : trailersIn([message], TRAILERS.task);
  });
}

/** What each of these commits changed, apart from the file `without`. Commits that git no longer has are left out. */
export async function filesChangedBy(
  git: Git,
  commits: readonly string[],
  { prefix, without }: { prefix: string; without: string },
): Promise<Map<string, TouchedFile[]>> {
  const byCommit = new Map<string, TouchedFile[]>();
  if (commits.length === 0) return byCommit;
  const diff = ['--raw', '--numstat', '--no-abbrev', '--no-renames', '--no-textconv', '--format=%H'];
  const output = await git.run(
    [...LOG, ...diff, '--no-walk', '--ignore-missing', '--stdin', '--', `:(exclude,literal)${prefix}${without}`],
    `${commits.join('\n')}\n`,
  );
  // For each commit git prints its id, then a raw record and a path for each file, then the line counts in that order.
  const records = output.split('\0').values();
  let files: TouchedFile[] = [];
  let counted = 0;
  for (const record of records) {
    const [, before, after = '', letter] = RAW_RECORD.exec(record) ?? [];
    const [, added, removed] = /^([\d-]+)\t([\d-]+)\t/.exec(record) ?? [];
    if (before) {
      const path = records.next().value ?? '';
      const status = letter === 'A' ? 'added' : letter === 'D' ? 'deleted' : 'modified';
      const fromProject = path.startsWith(prefix) ? path.slice(prefix.length) : `/${path}`;
      files.push({ path: fromProject, status, added: 0, removed: 0, before, after });
    } else if (added) {
      Object.assign(files[counted++] ?? {}, { added: Number(added) || 0, removed: Number(removed) || 0 });
    } else if (record) {
      [files, counted] = [[], 0];
      byCommit.set(record, files);
    }
  }
  return byCommit;
}

function citationIn(value: string): SpecReference {
  const [path = '', criteria] = value.split('#');
  return { path, criteria: criteria?.split(',') ?? [] };
}
