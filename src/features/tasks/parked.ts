import { type Project, projectOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import {
  isLive,
  liveOrNewest,
  planNameOf,
  projectForRun,
  projectForRunName,
  runsToShow,
  type StoredRun,
} from '../../journal/find-runs.ts';
import { spelledOut, taskHandle } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';
import { isSameId } from '../../plan/task-id.ts';
import { findAsk } from '../ask/answer.ts';
import { verifiedPlan } from './verified-plan.ts';

/** The project in whose plan a task is parked, and the task's question or reason there. */
type ParkedAt = { project: Project; text: string };

/** A task's question, or why it is parked, in the project's plan. `null` if it is not parked there. */
export function parkedReason(project: Project, id: string): string | null {
  const matches = (task: Task) =>
    (taskHandle(task) === spelledOut(id) || isSameId(task.id, id)) && task.state === 'blocked';
  const task = verifiedPlan(project, { mayBeAbsent: true }).tasks.find(matches);
  return task?.question ?? task?.blocked ?? null;
}

/** Each plan in which a task is parked, among this checkout's and these runs'. The latest run's comes first. */
export function allParkedAt(where: CwdAndEnv, runs: readonly StoredRun[], id: string): ParkedAt[] {
  const latestFirst = [null, ...runs, ...runs.filter(isLive)].reverse();
  const oneOfEach = new Map(latestFirst.map((run) => [`${run?.loop?.id} ${run && planNameOf(run)}`, run])).values();
  const projects = [...oneOfEach].map((run) => projectForRun(where, run));
  return [...new Map(projects.map((one) => [`${one.planSource.name} ${one.root}`, one])).values()].flatMap(
    (project) => {
      const text = parkedReason(project, id);
      return text === null ? [] : { project, text };
    },
  );
}

/** Like `allParkedAt`, but where several plans have the same question, only the latest run's is kept. */
export function distinctParkedAt(where: CwdAndEnv, runs: readonly StoredRun[], id: string): ParkedAt[] {
  return allParkedAt(where, runs, id).filter(
    ({ text }, at, all) => all.findIndex((other) => other.text === text) === at,
  );
}

/** The project whose plan an answer is for: the named run's, or else the one in which the task is parked. */
export function projectToAnswer(where: CwdAndEnv, id: string, runName: string | undefined): Project {
  if (runName !== undefined) return projectForRunName(where, runName);
  const runs = runsToShow(where);
  return projectWhereParked(where, runs, id) ?? projectForRun(where, liveOrNewest(runs));
}

/** The worktree of the loop in which a task is parked, unless it is parked in this checkout too. */
export function parkedInLoop(where: CwdAndEnv, runs: readonly StoredRun[], id: string): Project | undefined {
  return parkedReason(projectOf(where), id) === null ? projectWhereParked(where, runs, id) : undefined;
}

function projectWhereParked(where: CwdAndEnv, runs: readonly StoredRun[], id: string): Project | undefined {
  const projects = findAsk(runs, id) ? [] : distinctParkedAt(where, runs, id).map(({ project }) => project);
  if (projects.length < 2) return projects[0];
  const places = projects.map(({ root, planSource }) => (planSource.needsFlag ? `${root} (${planSource.name})` : root));
  throw new UserError(
    `${spelledOut(id)} is parked on different questions in several plans.`,
    `Name the run, or give the command in its folder: ${listed(places)}`,
  );
}
