import type { Task } from '../documents/plan/parse.ts';
import { costOf } from '../kernel/state.ts';
import { countTasks, type LastRun, type Standing } from './status.ts';

/** The shapes here are the ones that scripts and MCP clients rely on. */
export function statusAsJson({ plan, run }: Standing) {
  return { tasks: countTasks(plan), run: run && runAsJson(run) };
}

export function taskAsJson(task: Task) {
  return { ...task, source: undefined };
}

function runAsJson({ id, state, folder, journal }: LastRun) {
  const { header, spent, work, stop } = journal;
  return {
    id,
    state,
    workflow: header?.workflow ?? null,
    costUsd: costOf(spent),
    tokens: spent.tokens || null,
    startedAt: new Date(journal.startedAt).toISOString(),
    endedAt: stop && new Date(journal.lastEventAt).toISOString(),
    message: stop?.message ?? null,
    handOver: journal.handOver,
    tasks: Object.values(work).flatMap(({ inProgress, task }) => (inProgress && task ? task.id : [])),
    waitingUntil: journal.waiting && new Date(journal.waiting.until).toISOString(),
    asks: journal.asks.map((ask) => ({ ...ask, until: new Date(ask.until).toISOString() })),
    landed: journal.landed,
    parked: journal.parked.length,
    iterations: header?.free ? journal.iterations : undefined,
    acceptedFailures: journal.acceptedFailures,
    folder,
  };
}
