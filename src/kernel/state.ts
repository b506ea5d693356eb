import type { Usage } from './agent.ts';
import type { JournalEntry, ParkCause, RunHeader, TaskCounts, TaskRef } from './events.ts';
import type { Stop } from './stop.ts';

export interface Spending {
  /** The sum of what engines reported. */
  usd: number;
  tokens: number;
  calls: number;
  callsWithoutCost: number;
}

/** The task, or plan pass, in hand. Its time and spending cover all its attempts. */
export interface Work {
  task: TaskRef | null;
  attempt: number;
  startedAt: number;
  spent: Spending;
  testsBefore: number | null;
  /** No outcome has been recorded for the last attempt. */
  inProgress: boolean;
}

/** A run as every view sees it: a fold over its journal. */
export interface RunState {
  header: RunHeader | null;
  startedAt: number;
  lastEventAt: number;
  tasks: TaskCounts;
  work: Work | null;
  activity: string | null;
  waiting: { until: number; why: string } | null;
  spent: Spending;
  /** What the call in progress has reported so far. */
  liveUsage: Usage | null;
  testsByCheck: Record<string, number>;
  acceptedFailures: string[];
  attempts: number;
  landed: number;
  unchecked: number;
  parked: { task: TaskRef; cause: ParkCause; reason: string }[];
  stop: Stop | null;
}

const NOTHING_SPENT: Spending = { usd: 0, tokens: 0, calls: 0, callsWithoutCost: 0 };

export const INITIAL_STATE: RunState = {
  header: null,
  startedAt: 0,
  lastEventAt: 0,
  tasks: { open: 0, done: 0, blocked: 0 },
  work: null,
  activity: null,
  waiting: null,
  spent: NOTHING_SPENT,
  liveUsage: null,
  testsByCheck: {},
  acceptedFailures: [],
  attempts: 0,
  landed: 0,
  unchecked: 0,
  parked: [],
  stop: null,
};

export function reduce(state: RunState, entry: JournalEntry): RunState {
  return { ...state, lastEventAt: entry.at, ...changesBy(entry, state) };
}

/** The whole cost, or `null` while any part of it is unknown. */
export function costOf(spent: Spending): number | null {
  return spent.calls === 0 || spent.callsWithoutCost > 0 ? null : spent.usd;
}

/** The size of the largest suite, since a task's own check often repeats a part of it. */
export function testCountOf(state: RunState): number | null {
  const counts = Object.values(state.testsByCheck);
  return counts.length > 0 ? Math.max(...counts) : null;
}

function changesBy(entry: JournalEntry, state: RunState): Partial<RunState> {
  const settled = () => ({ work: state.work && { ...state.work, inProgress: false }, activity: null });
  switch (entry.type) {
    case 'run-started': {
      const { header } = entry;
      return { header, startedAt: entry.at, tasks: header.tasks, acceptedFailures: header.acceptedFailures };
    }
    case 'progress':
      return { tasks: entry.tasks };
    case 'accepted-failures':
      return { acceptedFailures: entry.names };
    case 'attempt-started': {
      const goesOn = entry.task && state.work?.task?.id === entry.task.id ? state.work : null;
      const work = goesOn ?? { startedAt: entry.at, spent: NOTHING_SPENT, testsBefore: testCountOf(state) };
      return {
        work: { ...work, task: entry.task, attempt: entry.attempt, inProgress: true },
        attempts: state.attempts + 1,
      };
    }
    case 'agent-started':
      return { waiting: null, activity: entry.role === 'review' ? 'in review' : `starting ${entry.agent}` };
    case 'activity':
      return { activity: entry.text };
    case 'usage':
      return { liveUsage: entry.soFar };
    case 'agent-finished':
      return {
        spent: plus(state.spent, entry.usage),
        work: state.work && { ...state.work, spent: plus(state.work.spent, entry.usage) },
        liveUsage: null,
      };
    case 'waiting':
      return { waiting: { until: entry.until, why: entry.why } };
    case 'check-started':
      return { activity: `checking ${entry.name}` };
    case 'check-finished':
      if (entry.tests === null || entry.status === 'failed') return {};
      return { testsByCheck: { ...state.testsByCheck, [entry.name]: entry.tests } };
    case 'landed':
      return { ...settled(), landed: state.landed + 1, unchecked: state.unchecked + (entry.checked ? 0 : 1) };
    case 'parked':
      return {
        ...settled(),
        parked: [...state.parked, { task: entry.task, cause: entry.cause, reason: entry.reason }],
      };
    case 'rejected':
    case 'suspended':
    case 'planned':
      return settled();
    case 'run-ended':
      return { stop: entry.stop, activity: null, waiting: null };
    default:
      return {};
  }
}

function plus(spent: Spending, usage: Usage): Spending {
  return {
    usd: spent.usd + (usage.costUsd ?? 0),
    tokens: spent.tokens + (usage.tokens ?? 0),
    calls: spent.calls + 1,
    callsWithoutCost: spent.callsWithoutCost + (usage.costUsd === null ? 1 : 0),
  };
}
