import { type Plan, parsePlan } from '../../documents/plan/parse.ts';
import { withoutUnverifiedTicks } from '../../documents/plan/unverified-ticks.ts';
import { loadCheckpoint } from '../../journal/checkpoint.ts';
import { replay } from '../../journal/reader.ts';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import type { RunState } from '../../kernel/state.ts';
import type { Environment } from '../../system/command.ts';
import { isAlive } from '../../system/identity.ts';
import { findProject, type Project, stateDirOf } from '../project.ts';
import { phaseOf } from '../runs.ts';
import { readPlan, requirePlan } from '../tasks/plan-on-disk.ts';

export { countsText } from '../../workflows/task-counts.ts';

export interface LastRun {
  id: string;
  folder: string;
  /** `running` only while its process lives. */
  state: string;
  journal: RunState;
}

export interface ProjectStatus {
  plan: Plan;
  run: LastRun | null;
}

/** The plan and the last run, read without git or the config. */
export function readLatestStatus(cwd: string, env: Environment = process.env): ProjectStatus {
  const project = findProject(cwd);
  return readStatusOf(project, listRuns(stateDirOf(project, env)).at(-1) ?? null);
}

export function readStatusOf(project: Project, folder: RunFolder | null): ProjectStatus {
  const run = folder && replayed(folder);
  return { plan: verifiedPlan(project, { mayBeAbsent: true }), run };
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
  const isLive = journal.header !== null && isAlive(journal.header.process);

  return { id: run.id, folder: run.path, state: phaseOf(journal, isLive), journal };
}
