import { type Project, projectOf, stateDirOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { timestamp } from '../../formats/phrasing.ts';
import {
  currentFactsOf,
  isLive,
  liveOrNewest,
  projectForRun,
  runsToShow,
  type StoredRun,
} from '../../journal/find-runs.ts';
import { replay } from '../../journal/reader.ts';
import { listRuns } from '../../journal/runs.ts';
import { type RunStatus, runStatus } from '../../journal/status.ts';
import { costOf, type RunState, workInProgress } from '../../kernel/state.ts';
import type { Plan } from '../../plan/parse.ts';
import { doubtsIn } from '../../plan/remarks.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';

export interface RunWithStatus {
  id: string;
  folder: string;
  state: RunState;
  status: RunStatus;
}

export interface ProjectStatus {
  /** Where the plan is: for a loop's run, its worktree. */
  project: Project;
  plan: Plan;
  run: RunWithStatus | null;
}

/** The live or newest run and its plan, which may be a loop's. Read without git or the config. */
export function readLatestStatus(where: CwdAndEnv): ProjectStatus {
  const runs = runsToShow(where);
  const ownId = listRuns(stateDirOf(projectOf(where), where.env)).at(-1)?.id;
  // This checkout's own run comes first if it is live, or if this checkout is a loop's worktree.
  const run = runs.find((own) => own.id === ownId && (own.loop || isLive(own))) ?? liveOrNewest(runs);
  return readStatusOf(where, run);
}

export function readStatusOf(where: CwdAndEnv, run: StoredRun | null): ProjectStatus {
  const project = projectForRun(where, run);
  const readPlan = () => verifiedPlan(project, { mayBeAbsent: true });
  if (!run) return { project, plan: readPlan(), run: null };
  const current = currentFactsOf(run);
  const state = replay(run.journal);
  // The plan is read last, so that it is never older than the journal.
  const plan = readPlan();
  const status = runStatus(state, { ...current, tasks: countTasks(plan) });
  return { project, plan, run: { id: run.id, folder: run.path, state, status } };
}

/** Scripts and MCP clients rely on these fields. */
export function statusAsJson({ project, plan, run }: ProjectStatus) {
  return { root: project.root, tasks: countTasks(plan), doubts: doubtsIn(plan), run: run && runAsJson(run) };
}

function runAsJson({ id, folder, state, status }: RunWithStatus) {
  const { header, spent, stop } = state;
  return {
    id,
    state: status.phase,
    workflow: header?.workflow ?? null,
    costUsd: costOf(spent),
    tokens: spent.tokens || null,
    startedAt: timestamp(state.startedAt),
    endedAt: stop && timestamp(state.lastEventAt),
    message: stop?.message ?? null,
    needsPerson: status.needsPerson,
    advice: status.advice,
    nextCommand: status.nextCommand,
    handOver: state.handOver,
    tasks: workInProgress(state).flatMap(({ task }) => task?.id ?? []),
    waitingUntil: state.waiting && timestamp(state.waiting.until),
    asks: state.asks.map((ask) => ({ ...ask, until: timestamp(ask.until) })),
    landed: state.landed,
    parked: state.parked.length,
    iterations: header?.free ? state.iterations : undefined,
    acceptedFailures: state.acceptedFailures,
    folder,
  };
}
