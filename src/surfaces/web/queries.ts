import { basename } from 'node:path';
import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import type { Report } from '../../features/report/model.ts';
import { reportOn } from '../../features/report/report.ts';
import { decisionsAt } from '../../features/report/review/decisions.ts';
import { commitDiff, type ReviewedTask, withDecisions } from '../../features/report/review/queue.ts';
import { type TaskOutcome, taskWithHistory } from '../../features/tasks/show.ts';
import { projectForRun, type StoredRun } from '../../journal/find-runs.ts';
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

export function taskRecord(where: CwdAndEnv, run: StoredRun | null, id: string): TaskRecord {
  const { task, history } = taskWithHistory(projectForRun(where, run), id);
  const landing = history.findLast((entry) => entry.type === 'landed');
  return {
    source: task.source,
    history: history.map(({ logs, ...entry }) => ({ ...entry, run: basename(logs) })),
    isAccepted: landing !== undefined && decisionsAt(where.cwd).get(landing.commit) === 'accepted',
  };
}
