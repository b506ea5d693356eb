import { basename } from 'node:path';
import { movedTo, projectOf, repositoryOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import type { Report } from '../../features/report/model.ts';
import { reportOn } from '../../features/report/report.ts';
import { decisionsAt } from '../../features/report/review/decisions.ts';
import { commitDiff, type ReviewedTask, withDecisions } from '../../features/report/review/queue.ts';
import { type TaskOutcome, taskWithHistory } from '../../features/tasks/show.ts';
import { Git } from '../../git/git.ts';
import { taskCommits } from '../../git/task-commits.ts';
import { projectForRun, runsOfPlan, type StoredRun } from '../../journal/find-runs.ts';
import { readJournal } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';

const REVISION = /^(?:[0-9a-f]{40,64}|refs\/vralphy\/[\w./-]+)$/;

export type ReviewedReport = Omit<Report, 'tasks'> & { tasks: ReviewedTask[] };

export interface TaskRecord {
  /** Its lines in the plan. */
  source: string;
  history: (TaskOutcome & { run: string })[];
  /** The user has accepted its last landing. */
  isAccepted: boolean;
  /** The commits of its landings that have been reverted since. */
  reverted: string[];
}

export function entryAt(run: RunFolder, seq: number): JournalEntry {
  for (const entry of readJournal(run.journal, `"seq":${seq}`)) if (entry.seq === seq) return entry;
  throw new UserError(`The run ${run.id} has no event ${seq}.`, 'See its events with: vralphy events --json');
}

/** The change that an entry landed or parked. */
export function diffAt(where: CwdAndEnv, run: RunFolder, seq: number): Promise<string> {
  const entry = entryAt(run, seq);
  const revision = entry.type === 'landed' ? entry.commit : entry.type === 'parked' ? entry.ref : null;
  if (revision && REVISION.test(revision)) return commitDiff(where, revision);
  throw new UserError(`Event ${seq} kept no change.`, 'Name an event that lands or parks a task.');
}

export async function reviewedReport(where: CwdAndEnv, run: StoredRun): Promise<ReviewedReport> {
  const report = await reportOn(run, where);
  return { ...report, tasks: withDecisions(report.tasks, where) };
}

export async function taskRecord(where: CwdAndEnv, run: StoredRun | null, id: string): Promise<TaskRecord> {
  const project = projectForRun(where, run);
  const { task, history } = taskWithHistory(
    project,
    id,
    runsOfPlan(movedTo(where, { ...projectOf(where), planSource: project.planSource })),
  );
  const { prefix, ...repository } = repositoryOf(project);
  const commits = await taskCommits(new Git(repository, where.env), { prefix, planName: project.planSource.name });
  const landing = history.findLast((entry) => entry.type === 'landed');
  return {
    source: task.source,
    history: history.map(({ logs, ...entry }) => ({ ...entry, run: basename(logs) })),
    reverted: commits.flatMap(({ commit, taskId, isReverted }) => (isReverted && taskId === task.id ? commit : [])),
    isAccepted: landing !== undefined && decisionsAt(where.cwd).get(landing.commit) === 'accepted',
  };
}
