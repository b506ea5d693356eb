import { attemptName, dotted, duration, spending, timeOfDay } from '../../formats/phrasing.ts';
import { oneLine } from '../../formats/text.ts';
import { progressText } from '../../journal/status.ts';
import { nameOfAsk } from '../../kernel/asks.ts';
import type { ExamInProgress } from '../../kernel/exams.ts';
import { type RunState, spentSoFar, type Work, workInProgress } from '../../kernel/state.ts';
import { inert } from '../../system/inert.ts';
import { clipToColumns, widthOf } from './width.ts';

const LONGEST_TITLE = 28;
const QUIET_MS = 10_000;

/** What is happening now, with a line for each worker, and how far the run is. */
export function footerLines(state: RunState, now: number, columns: number): string[] {
  const { header, waiting, work, activity, exams } = state;
  const busy = workInProgress(state);
  const isBusy = busy.length > 0;
  const wait = waiting && `going on in ${duration(waiting.until - now)} · ${waiting.why}`;
  const general = wait ?? (isBusy || exams.length > 0 ? null : state.isPaused ? 'paused' : (activity ?? 'working'));
  // Each worker of a parallel build has a line even while idle. Hats that run side by side have one only while busy.
  const shown = isBusy && header?.workers ? Array.from({ length: header.workers }, (_, at) => work[at + 1]) : busy;
  const workers = shown.map((active, index) => {
    const label = header?.workers ? `${index + 1}  ` : '';
    if (active?.inProgress) return label + doing(active, state, now, columns - label.length);
    const exam = exams.find(({ worker }) => worker === index + 1);
    return label + (exam ? examining(exam, now, columns - label.length) : 'idle');
  });
  const otherExams = exams.filter(({ worker = Infinity }) => worker > shown.length);
  const asks = state.asks.map((ask) =>
    fit(`${nameOfAsk(ask)} asks (${duration(ask.until - now)} left): ${ask.text}`, columns),
  );
  return [
    ...(general ? [fit(general, columns)] : []),
    ...workers,
    ...otherExams.map((exam) => examining(exam, now, columns)),
    ...asks,
    totals(state, now),
  ];
}

function fit(text: string, room: number): string {
  return clipToColumns(oneLine(inert(text)), Math.max(room, 10));
}

function doing(work: Work, state: RunState, now: number, columns: number): string {
  const { task, startedAt, lastEventAt, activity } = work;
  const head = dotted(
    task && `${task.id} ${fit(task.title, LONGEST_TITLE)}`,
    attemptName(work, state),
    duration(now - startedAt),
  );
  const quiet = now - lastEventAt >= QUIET_MS ? `quiet ${duration(now - lastEventAt)}` : '';
  return dotted(head, activity && fit(activity, columns - widthOf(head) - quiet.length - 6), quiet);
}

function examining({ spec, startedAt, activity }: ExamInProgress, now: number, columns: number): string {
  return fit(dotted(`examining ${spec}`, duration(now - startedAt), activity), columns);
}

function totals(state: RunState, now: number): string {
  const { header, landed, tasks, startedAt } = state;
  const soFar = spentSoFar(state);
  const budget = header?.limits.usd ? ` of $${header.limits.usd}` : '';
  const lastStart = Math.max(startedAt, ...Object.values(state.work).map((work) => work.startedAt));
  const finish = landed > 0 ? lastStart + ((lastStart - startedAt) / landed) * tasks.open : 0;
  return dotted(
    state.isStopping ? 'stopping' : state.isPaused && 'paused',
    progressText(state),
    duration(now - startedAt),
    soFar.calls > 0 && spending(soFar) + budget,
    finish > now + 60_000 && `expected finish ${timeOfDay(finish)}`,
  );
}
