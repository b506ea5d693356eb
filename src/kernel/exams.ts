// What a run's journal says of its exams.

import type { Usage } from './agent.ts';
import type { Entry, JournalEntry } from './events.ts';

export const EXAM_ROLE = 'exam';

/** A spec whose examiner is at work, or whose exam is landing. */
export interface ExamInProgress {
  spec: string;
  /** The worker that its entries name, if they name one. */
  worker: number | undefined;
  startedAt: number;
  activity: string | null;
  /** What the examiner's call has reported so far. */
  liveUsage: Usage | null;
}

/** The criteria of one spec, by how their scenarios ended. */
export type ScenarioOutcomes = Pick<Entry<'scenarios-run'>, 'proven' | 'unproven' | 'failing' | 'look'>;

/** The exam that an entry is about. Such an entry belongs to no task, even if one is being built beside it. */
export function examOf(exams: readonly ExamInProgress[], entry: JournalEntry): ExamInProgress | undefined {
  return exams.findLast(({ worker }) => worker === entry.worker);
}

/** `activity` is what the entry says is being done, if it says so. */
export function examsAfter(exams: ExamInProgress[], entry: JournalEntry, activity: string | undefined) {
  if (entry.type === 'exam-started') {
    const { spec, worker, at } = entry;
    const others = exams.filter((exam) => exam.spec !== spec);
    return [...others, { spec, worker, startedAt: at, activity: null, liveUsage: null }];
  }
  if (exams.length === 0) return exams;
  if (entry.type === 'run-ended') return [];
  if (entry.type === 'exam-finished') return exams.filter(({ spec }) => spec !== entry.spec);
  // An exam that was cut short records no end, and its worker goes on to a task.
  if (entry.type === 'attempt-started') return exams.filter(({ worker }) => worker !== entry.worker);
  const own = examOf(exams, entry);
  return exams.map((exam) => {
    if (exam !== own) return exam;
    const liveUsage = entry.type === 'usage' ? entry.soFar : entry.type === 'agent-finished' ? null : exam.liveUsage;
    return { ...exam, activity: activity ?? exam.activity, liveUsage };
  });
}

export function countOutcomes(bySpec: Record<string, ScenarioOutcomes>): Record<keyof ScenarioOutcomes, number> {
  const count = (outcome: keyof ScenarioOutcomes) => Object.values(bySpec).flatMap((spec) => spec[outcome]).length;
  return { failing: count('failing'), proven: count('proven'), unproven: count('unproven'), look: count('look') };
}
