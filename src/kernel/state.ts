import type { Usage } from './agent.ts';
import { type Ask, asksAfter } from './asks.ts';
import type { ChangedSpec, Doubt, Entry, JournalEntry, ParkCause, RunHeader, TaskCounts, TaskRef } from './events.ts';
import { EXAM_ROLE, type ExamInProgress, examOf, examsAfter, type ScenarioOutcomes } from './exams.ts';
import type { Stop } from './stop.ts';

export interface Spending {
  /** The sum of what engines reported. */
  usd: number;
  tokens: number;
  calls: number;
  callsWithoutCost: number;
}

/** The current task or planning pass. Its time and spending cover all its attempts. */
export interface Work {
  task: TaskRef | null;
  attempt: number;
  startedAt: number;
  spent: Spending;
  /** What the checks of its last attempt counted. */
  testsByCheck: Record<string, number>;
  /** The size of the branch's suite just before it landed. */
  testsBefore: number | null;
  /** No outcome has been recorded for the last attempt. */
  inProgress: boolean;
  activity: string | null;
  lastEventAt: number;
  /** What the call in progress has reported so far. */
  liveUsage: Usage | null;
}

/** A run as every view sees it: a fold over its journal. */
export interface RunState {
  header: RunHeader | null;
  startedAt: number;
  lastEventAt: number;
  tasks: TaskCounts;
  /** By worker; a run that is not parallel has only worker 1. */
  work: Record<number, Work>;
  exams: ExamInProgress[];
  /** By spec, as they were last run. */
  scenarios: Record<string, ScenarioOutcomes>;
  /** What is being done outside any attempt or exam. */
  activity: string | null;
  waiting: { until: number; why: string } | null;
  isPaused: boolean;
  isStopping: boolean;
  spent: Spending;
  spentByAgent: Record<string, Spending>;
  /** On the branch. What a task's checks count is added when it lands. */
  testsByCheck: Record<string, number>;
  acceptedFailures: string[];
  /** The checks that fail on the last good commit; `null` until some have run on it. */
  failing: string[] | null;
  landed: number;
  unchecked: number;
  iterations: { ended: number; failed: number; commits: number };
  parked: { task: TaskRef; cause: ParkCause; reason: string }[];
  questions: { task: TaskRef; text: string }[];
  doubts: Doubt[];
  /** What a build of the plan will take, once a run of `plan` has said. */
  estimate: string[];
  changedSpecs: ChangedSpec[];
  /** What agents are waiting to have answered, oldest first. */
  asks: Ask[];
  stop: Stop | null;
  /** How the last try at a pull request went. */
  handOver: string | null;
}

const NOTHING_SPENT: Spending = { usd: 0, tokens: 0, calls: 0, callsWithoutCost: 0 };

export const INITIAL_STATE: RunState = {
  header: null,
  startedAt: 0,
  lastEventAt: 0,
  tasks: { open: 0, done: 0, blocked: 0 },
  work: {},
  exams: [],
  scenarios: {},
  activity: null,
  waiting: null,
  isPaused: false,
  isStopping: false,
  spent: NOTHING_SPENT,
  spentByAgent: {},
  testsByCheck: {},
  acceptedFailures: [],
  failing: null,
  landed: 0,
  unchecked: 0,
  iterations: { ended: 0, failed: 0, commits: 0 },
  parked: [],
  questions: [],
  doubts: [],
  estimate: [],
  changedSpecs: [],
  asks: [],
  stop: null,
  handOver: null,
};

export function reduce(state: RunState, entry: JournalEntry): RunState {
  const isForExam = belongsToExam(state, entry);
  const work = isForExam ? undefined : workAfter(entry, state);
  const activity = activityOf(entry);
  return {
    ...state,
    lastEventAt: entry.at,
    activity: isForExam || work?.inProgress ? null : (activity ?? state.activity),
    exams: examsAfter(state.exams, entry, activity),
    work: work ? { ...state.work, [entry.worker ?? 1]: work } : state.work,
    asks: asksAfter(state.asks, entry),
    ...changesBy(entry, state),
  };
}

export function belongsToExam({ exams }: RunState, entry: JournalEntry): boolean {
  if (entry.type === 'attempt-started' || isOutcome(entry)) return false;
  return 'role' in entry ? entry.role === EXAM_ROLE : examOf(exams, entry) !== undefined;
}

const OUTCOMES = ['landed', 'parked', 'rejected', 'suspended', 'planned', 'iterated'] as const;

/** An entry that ends an attempt. */
export type OutcomeEntry = Entry<(typeof OUTCOMES)[number]>;

export function isOutcome(entry: JournalEntry): entry is OutcomeEntry {
  return OUTCOMES.some((type) => type === entry.type);
}

/** The work that an entry is about. */
export function workOf(state: RunState, entry: JournalEntry): Work | undefined {
  return state.work[entry.worker ?? 1];
}

export function workInProgress(state: RunState): Work[] {
  return Object.values(state.work).filter(({ inProgress }) => inProgress);
}

/** With what the calls in progress have reported. */
export function spentSoFar(state: RunState): Spending {
  return [...workInProgress(state), ...state.exams]
    .flatMap(({ liveUsage }) => liveUsage ?? [])
    .reduce(plus, state.spent);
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
  switch (entry.type) {
    case 'run-started': {
      const { header } = entry;
      return { header, startedAt: entry.at, tasks: header.tasks, acceptedFailures: header.acceptedFailures };
    }
    case 'branched':
      return { header: state.header && { ...state.header, branch: entry.branch, loop: entry.loop } };
    case 'progress':
      return { tasks: entry.tasks };
    case 'accepted-failures':
      return { acceptedFailures: entry.names };
    case 'agent-started':
      return { waiting: null };
    case 'agent-finished': {
      const byAgent = plus(state.spentByAgent[entry.agent] ?? NOTHING_SPENT, entry.usage);
      return { spent: plus(state.spent, entry.usage), spentByAgent: { ...state.spentByAgent, [entry.agent]: byAgent } };
    }
    case 'waiting':
      return { waiting: { until: entry.until, why: entry.why } };
    case 'paused':
    case 'resumed':
      return { isPaused: entry.type === 'paused' };
    case 'stopping':
      return { isStopping: true };
    case 'check-finished':
      return isOnTask(state, entry) ? {} : { testsByCheck: withCount(state.testsByCheck, entry) };
    case 'baseline':
      return { failing: entry.failing };
    case 'landed': {
      const count = entry.task.group?.length ?? 1;
      const unchecked = state.unchecked + (entry.checked ? 0 : count);
      const testsByCheck = { ...state.testsByCheck, ...workOf(state, entry)?.testsByCheck };
      return { landed: state.landed + count, unchecked, failing: entry.checked ? [] : null, testsByCheck };
    }
    case 'iterated': {
      const { ended, failed, commits } = state.iterations;
      const now = { failed: failed + Number(entry.failure !== null), commits: commits + entry.commits.length };
      return { iterations: { ended: ended + 1, ...now } };
    }
    case 'committed':
      return { iterations: { ...state.iterations, commits: state.iterations.commits + 1 } };
    case 'attempt-started':
      return { parked: state.parked.filter(({ task }) => task.id !== entry.task?.id) };
    case 'edited':
      return { parked: state.parked.filter(({ task }) => task.id !== entry.taskId) };
    case 'parked':
      return { parked: [...state.parked, { task: entry.task, cause: entry.cause, reason: entry.reason }] };
    case 'scenarios-run': {
      const { spec, proven, unproven, failing, look } = entry;
      return { scenarios: { ...state.scenarios, [spec]: { proven, unproven, failing, look } } };
    }
    case 'questions':
      return { questions: entry.open };
    case 'estimated':
      return { estimate: entry.lines };
    case 'specs-changed':
      return { changedSpecs: entry.specs };
    case 'doubts':
      return { doubts: entry.open };
    case 'handed-over':
      // It can come days later, and the run took no longer for it.
      return { handOver: entry.text, lastEventAt: state.lastEventAt };
    case 'run-ended':
      return { stop: entry.stop, activity: null, waiting: null };
    default:
      return {};
  }
}

function workAfter(entry: JournalEntry, state: RunState): Work | undefined {
  const earlier = workOf(state, entry);
  if (entry.type === 'attempt-started') {
    const goesOn = entry.task && earlier?.task?.id === entry.task.id ? earlier : null;
    const { startedAt, spent } = goesOn ?? { startedAt: entry.at, spent: NOTHING_SPENT };
    const { task, attempt } = entry;
    const nothingYet = { activity: null, liveUsage: null, testsByCheck: {}, testsBefore: null };
    return { startedAt, spent, task, attempt, inProgress: true, lastEventAt: entry.at, ...nothingYet };
  }
  if (!earlier?.inProgress) return earlier;
  const activity = activityOf(entry);
  const work = activity ? { ...earlier, activity, lastEventAt: entry.at } : earlier;
  if (entry.type === 'usage') return { ...work, liveUsage: entry.soFar };
  if (entry.type === 'agent-finished') return { ...work, spent: plus(work.spent, entry.usage), liveUsage: null };
  if (entry.type === 'check-finished') return { ...work, testsByCheck: withCount(work.testsByCheck, entry) };
  if (entry.type === 'landed') return { ...work, inProgress: false, testsBefore: testCountOf(state) };
  return isOutcome(entry) ? { ...work, inProgress: false } : work;
}

function isOnTask(state: RunState, entry: JournalEntry): boolean {
  const work = workOf(state, entry);
  return work?.inProgress === true && work.task !== null;
}

function withCount(counts: Record<string, number>, { name, tests, status }: Entry<'check-finished'>) {
  return tests === null || status === 'failed' ? counts : { ...counts, [name]: tests };
}

function activityOf(entry: JournalEntry): string | undefined {
  switch (entry.type) {
    case 'agent-started':
      return entry.role === 'review' ? 'in review' : `${entry.agent} at work`;
    case 'activity':
      return entry.text;
    case 'check-started':
      return `checking ${entry.name}`;
    case 'hook-started':
      return `running the hook ${entry.name}`;
    case 'queued':
      return `in line behind ${entry.ahead.join(', ')}`;
    default:
      return undefined;
  }
}

export function plus(spent: Spending, { costUsd, tokens }: Usage): Spending {
  const call = { usd: costUsd ?? 0, tokens: tokens ?? 0, calls: 1, callsWithoutCost: costUsd === null ? 1 : 0 };
  return together(spent, call);
}

export function together(one: Spending, other: Spending): Spending {
  return {
    usd: one.usd + other.usd,
    tokens: one.tokens + other.tokens,
    calls: one.calls + other.calls,
    callsWithoutCost: one.callsWithoutCost + other.callsWithoutCost,
  };
}
