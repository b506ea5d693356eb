import type { Attempt, RunHistory } from '../../journal/history.ts';
import type { Entry, TaskRef } from '../../kernel/events.ts';
import { EXAM_ROLE } from '../../kernel/exams.ts';
import { INITIAL_STATE, plus, together } from '../../kernel/state.ts';
import type { Rejection, Report, Share } from './model.ts';

/** A run's attempts at one task, up to its landing. A task that lands twice in a run has two histories. */
export interface TaskHistory extends TaskRef, Share {
  last: Attempt;
  /** Counts those of earlier runs too. */
  attempts: number;
  /** The agent that last worked on it, and what that agent said in the last attempt. */
  agent: string | null;
  said: string | null;
  /** Transcripts, oldest first. */
  logs: string[];
  rejections: Rejection[];
  hadConflict: boolean;
  /** Whether its own check failed before the work. Only the journals of earlier versions say. */
  failedBefore: boolean | null;
  landed: Entry<'landed'> | null;
}

/** The landed tasks in the order of landing, and then the others. */
export function taskHistories({ attempts, state }: RunHistory): TaskHistory[] {
  const unfinished = new Map<string, TaskHistory>();
  const landed: { at: number; task: TaskHistory }[] = [];
  for (const attempt of attempts) {
    if (!attempt.task) continue;
    const { id, title } = attempt.task;
    const task = withAttempt(unfinished.get(id) ?? untried(id, title), attempt, attempt.endedAt ?? state.lastEventAt);
    unfinished.set(id, task);
    if (!task.landed) continue;
    unfinished.delete(id);
    landed.push({ at: task.landed.seq, task });
  }
  return [...landed.sort((one, other) => one.at - other.at).map(({ task }) => task), ...unfinished.values()];
}

function untried(id: string, title: string) {
  const { spent } = INITIAL_STATE;
  return { id, title, ms: 0, spent, agent: null, logs: [], rejections: [], hadConflict: false, failedBefore: null };
}

function withAttempt(before: TaskHistory | ReturnType<typeof untried>, attempt: Attempt, endedAt: number): TaskHistory {
  const { outcome, programs } = attempt;
  const calls = workCalls(attempt);
  const lastCall = calls.findLast(({ end }) => end)?.end;
  const tried = programs.map(({ end }) => end).find((end) => end?.type === 'tried-before');
  const said = lastCall?.said || null;
  const logs = [...before.logs, ...calls.map(({ log }) => log)];
  const rejections: Rejection[] = [...before.rejections];
  if (outcome?.type === 'rejected') {
    const { fault = 'other', reason } = outcome;
    const red = fault === 'check' ? attempt.checks.findLast(({ status }) => status === 'failed') : undefined;
    rejections.push({ fault, reason, check: red?.name ?? null, log: red?.log ?? logs.at(-1) ?? null, said });
  }
  return {
    ...before,
    ms: before.ms + endedAt - attempt.startedAt,
    spent: together(before.spent, attempt.spent),
    last: attempt,
    attempts: Math.max(attempt.number, before.rejections.length + 1),
    agent: lastCall?.agent ?? before.agent,
    said,
    logs,
    rejections,
    hadConflict: before.hadConflict || attempt.fixing === 'conflict',
    failedBefore: tried?.failed ?? before.failedBefore,
    landed: outcome?.type === 'landed' ? outcome : null,
  };
}

/** The calls of the agent that did an attempt's work, leaving out the reviewer's. */
function workCalls({ programs }: Attempt): { log: string; end: Entry<'agent-finished'> | null }[] {
  return programs.flatMap(({ start, end }) => {
    if (start.type !== 'agent-started' || start.role === 'review') return [];
    return { log: start.log, end: end?.type === 'agent-finished' ? end : null };
  });
}

/** Where the run's time and money went. Hooks are not counted. */
export function spendingByPurpose({ programs, idleMs }: RunHistory): Report['spent'] {
  const share = (ms = 0): Share => ({ ms, spent: INITIAL_STATE.spent });
  const shares = { work: share(), verifying: share(), waiting: share(idleMs), discarded: share() };
  for (const { start, end, endedAt, attempt } of programs) {
    if (start.type === 'hook-started' || endedAt === null) continue;
    const isVerifying = start.type === 'check-started' || start.role === 'review' || start.role === EXAM_ROLE;
    const isDiscarded = attempt?.outcome?.type === 'rejected' || attempt?.outcome?.type === 'parked';
    const purpose = isVerifying ? 'verifying' : isDiscarded ? 'discarded' : 'work';
    const { ms, spent } = shares[purpose];
    shares[purpose] = {
      ms: ms + endedAt - start.at,
      spent: end?.type === 'agent-finished' ? plus(spent, end.usage) : spent,
    };
  }
  return shares;
}
