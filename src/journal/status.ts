import { findProject, type Project, stateDirOf } from '../config/project.ts';
import type { Whereabouts } from '../config/session.ts';
import type { RunState } from '../kernel/state.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import { withoutUnverifiedTicks } from '../plan/unverified-ticks.ts';
import { loadCheckpoint } from './checkpoint.ts';
import { allRuns, isLive, type KeptRun, liveOrNewest, projectForRun } from './find-runs.ts';
import { replay } from './reader.ts';
import { listRuns, type RunFolder } from './runs.ts';
import { readPlan, requirePlan } from './verified-plan.ts';

export { countsText } from '../plan/task-counts.ts';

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

/** The plan without the tick of an attempt that has yet to be verified, or whose run died. */
export function verifiedPlan({ root, repository }: Project, { mayBeAbsent = false } = {}): Plan {
  const inFlight = repository && loadCheckpoint(repository.stateDir).data.inFlight;
  if (!inFlight) return mayBeAbsent ? (readPlan(root) ?? parsePlan('')) : requirePlan(root);
  const before = parsePlan(inFlight.plan);
  return withoutUnverifiedTicks(readPlan(root) ?? before, before);
}

function replayed(run: RunFolder): LastRun {
  const journal = replay(run.journal);
  return { id: run.id, folder: run.path, isLive: !journal.stop && isLive(run), journal };
}
