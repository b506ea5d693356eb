import { projectOf, repositoryOf } from '../../../config/project.ts';
import type { CwdAndEnv } from '../../../config/session.ts';
import { UserError } from '../../../errors.ts';
import { readDiff } from '../../../git/diffs.ts';
import { Git } from '../../../git/git.ts';
import { commitMessageOf } from '../../../git/history.ts';
import { isBuild, runsToShow } from '../../../journal/find-runs.ts';
import { readJournal } from '../../../journal/reader.ts';
import type { RunFolder } from '../../../journal/runs.ts';
import type { TaskRef } from '../../../kernel/events.ts';
import { spelledOut } from '../../../plan/find-task.ts';
import { isNamedBy } from '../../../plan/task-id.ts';
import { bodyOf, planNameIn } from '../../../plan/trailers.ts';
import type { LandedTask, Report } from '../model.ts';
import { reportOn, runToReport } from '../report.ts';
import { type Decision, decisionsAt } from './decisions.ts';

const LONGEST_DIFF = 2_000_000;

export type ReviewedTask = LandedTask & { decision: Decision | null };

/** A run's landed tasks, for a person to review. */
export interface ReviewQueue {
  run: Report['run'];
  /** Riskiest first. */
  tasks: ReviewedTask[];
  /** Reverted since, in review or by hand. */
  dropped: TaskRef[];
}

export interface ReviewItem {
  run: Report['run'];
  task: ReviewedTask;
}

/** The named run's report. With no name, it is that of the newest build that landed `taskId`, or any task at all. */
export function reportWithWork(where: CwdAndEnv, runName?: string, taskId?: string): Promise<Report> {
  const fits = (task: TaskRef) => taskId === undefined || isNamedBy(task, taskId);
  const hasWork = ({ journal }: RunFolder) =>
    readJournal(journal, '"landed"').some((entry) => entry.type === 'landed' && fits(entry.task));
  const run = runName === undefined && runsToShow(where).findLast((one) => isBuild(one) && hasWork(one));
  return reportOn(run || runToReport(where, runName, isBuild), where);
}

export async function readReviewQueue(where: CwdAndEnv, runName?: string, taskId?: string): Promise<ReviewQueue> {
  const { run, tasks, dropped } = await reportWithWork(where, runName, taskId);
  return { run, tasks: withDecisions(tasks, where).sort((one, other) => other.risk - one.risk), dropped };
}

/** The task with this id, in the named run or the newest one that landed it. */
export async function findLanded(where: CwdAndEnv, given: string, runName?: string): Promise<ReviewItem> {
  const id = spelledOut(given);
  const fits = (task: TaskRef) => isNamedBy(task, given);
  const { run, tasks, dropped } = await readReviewQueue(where, runName, id);
  const task = tasks.find(fits);
  if (task) return { run, task };
  if (dropped.some(fits)) throw new UserError(`${id} has been dropped already.`, 'To build it again: vralphy build');
  const which = runName === undefined ? 'any run that is kept' : `the run ${run.id}`;
  throw new UserError(`${given} did not land in ${which}.`, 'See the tasks that did with: vralphy review');
}

/** What a commit changed, apart from the plan and lock files, under a summary of all its files. */
export async function commitDiff(where: CwdAndEnv, commit: string): Promise<string> {
  const repository = repositoryOf(projectOf(where));
  const git = new Git(repository, where.env);
  if (!(await git.resolve(`${commit}^{commit}`))) return 'The change cannot be shown: git no longer has its commit.';
  const without = repository.prefix + planNameIn(bodyOf(await commitMessageOf(git, commit)));
  return readDiff(git, { from: `${commit}~`, to: commit, first: [], without, maxChars: LONGEST_DIFF });
}

export function withDecisions(tasks: readonly LandedTask[], { cwd }: CwdAndEnv): ReviewedTask[] {
  const decisions = decisionsAt(cwd);
  return tasks.map((task) => ({ ...task, decision: decisions.get(task.commit) ?? null }));
}

export function isUndecided({ decision }: ReviewedTask): boolean {
  return decision === null;
}
