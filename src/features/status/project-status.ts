import { findProject, stateDirOf } from '../../config/project.ts';
import type { Whereabouts } from '../../config/session.ts';
import { timestamp } from '../../formats/phrasing.ts';
import { allRuns, isLive, type KeptRun, liveOrNewest, phaseOf, projectForRun } from '../../journal/find-runs.ts';
import { replay } from '../../journal/reader.ts';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import type { RunState } from '../../kernel/state.ts';
import { costOf, workInHand } from '../../kernel/state.ts';
import type { Plan } from '../../plan/parse.ts';
import { countTasks } from '../../plan/task-counts.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';

export interface LastRun {
  id: string;
  folder: string;
  /** Its process lives, and it has not ended. */
  isLive: boolean;
  journal: RunState;
}

export interface ProjectStatus {
  /** The folder of the plan: for a loop's run, its worktree. */
  root: string;
  plan: Plan;
  run: LastRun | null;
}

/** The live or newest run and its plan, which may be a loop's. Read without git or the config. */
export function readLatestStatus(where: Whereabouts): ProjectStatus {
  const runs = allRuns(where);
  const ownId = listRuns(stateDirOf(findProject(where.cwd), where.env)).at(-1)?.id;
  // A busy checkout, and a loop's own folder, speak for themselves.
  const run = runs.find((own) => own.id === ownId && (own.loop || isLive(own))) ?? liveOrNewest(runs);
  return readStatusOf(where, run);
}

export function readStatusOf(where: Whereabouts, kept: KeptRun | null): ProjectStatus {
  const project = projectForRun(where, kept);
  const run = kept && replayed(kept);
  return { root: project.root, plan: verifiedPlan(project, { mayBeAbsent: true }), run };
}

function replayed(run: RunFolder): LastRun {
  const journal = replay(run.journal);
  return { id: run.id, folder: run.path, isLive: !journal.stop && isLive(run), journal };
}

/** The shapes here are the ones that scripts and MCP clients rely on. */
export function statusAsJson({ root, plan, run }: ProjectStatus) {
  return { root, tasks: countTasks(plan), run: run && runAsJson(run) };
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
