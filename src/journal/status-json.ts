import type { taskWithHistory } from '../features/tasks/show.ts';
import { timestamp } from '../formats/phrasing.ts';
import { costOf, workInHand } from '../kernel/state.ts';
import type { Task } from '../plan/parse.ts';
import { countTasks } from '../plan/task-counts.ts';
import { phaseOf } from './find-runs.ts';
import type { LastRun, ProjectStatus } from './status.ts';

/** The shapes here are the ones that scripts and MCP clients rely on. */
export function statusAsJson({ root, plan, run }: ProjectStatus) {
  return { root, tasks: countTasks(plan), run: run && runAsJson(run) };
}

export function taskAsJson(task: Task) {
  return { ...task, source: undefined };
}

export function taskWithHistoryAsJson({ task, history }: ReturnType<typeof taskWithHistory>) {
  const outcomes = history.map(({ at, logs, ...outcome }) => ({ ...outcome, at: timestamp(at), folder: logs }));
  return { ...task, history: outcomes };
}

function runAsJson({ id, isLive, folder, journal }: LastRun) {
  const { header, spent, stop } = journal;
  return {
    id,
    state: phaseOf(journal, isLive),
    workflow: header?.workflow ?? null,
    costUsd: costOf(spent),
    tokens: spent.tokens || null,
    startedAt: timestamp(journal.startedAt),
    endedAt: stop && timestamp(journal.lastEventAt),
    message: stop?.message ?? null,
    handOver: journal.handOver,
    tasks: workInHand(journal).flatMap(({ task }) => task?.id ?? []),
    waitingUntil: journal.waiting && timestamp(journal.waiting.until),
    asks: journal.asks.map((ask) => ({ ...ask, until: timestamp(ask.until) })),
    landed: journal.landed,
    parked: journal.parked.length,
    iterations: header?.free ? journal.iterations : undefined,
    acceptedFailures: journal.acceptedFailures,
    folder,
  };
}
