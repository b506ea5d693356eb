import { findProject } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import {
  allRuns,
  isLive,
  liveOrNewest,
  projectForRun,
  projectForRunName,
  type StoredRun,
} from '../../journal/find-runs.ts';
import { spelledOut, taskHandle } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';
import { findAsk } from '../ask/answer.ts';
import { verifiedPlan } from './verified-plan.ts';

/** The project in whose plan a task is parked, and the task's question or reason there. */
type ParkedAt = { root: string; text: string };

/** A task's question, or why it is parked, in the plan at `root`. `null` if it is not parked there. */
export function parkedReason(root: string, id: string): string | null {
  const matches = (task: Task) => taskHandle(task) === spelledOut(id) && task.state === 'blocked';
  const task = verifiedPlan(findProject(root), { mayBeAbsent: true }).tasks.find(matches);
  return task?.question ?? task?.blocked ?? null;
}

/** Each plan in which a task is parked, among this checkout and these runs' loops. The latest run's comes first. */
export function allParkedAt(where: CwdAndEnv, runs: readonly StoredRun[], id: string): ParkedAt[] {
  const latestFirst = [null, ...runs, ...runs.filter(isLive)].reverse();
  const oneOfEach = new Map(latestFirst.map((run) => [run?.loop, run])).values();
  return [...new Set([...oneOfEach].map((run) => projectForRun(where, run).root))].flatMap((root) => {
    const text = parkedReason(root, id);
    return text === null ? [] : { root, text };
  });
}

/** Like `allParkedAt`, but where several plans have the same question, only the latest run's is kept. */
export function distinctParkedAt(where: CwdAndEnv, runs: readonly StoredRun[], id: string): ParkedAt[] {
  return allParkedAt(where, runs, id).filter(
    ({ text }, at, all) => all.findIndex((other) => other.text === text) === at,
  );
}

/** The folder of the plan that an answer is for: the named run's, or else the one in which the task is parked. */
export function rootToAnswer(where: CwdAndEnv, id: string, runName: string | undefined): string {
  if (runName !== undefined) return projectForRunName(where, runName).root;
  const runs = allRuns(where);
  return rootWhereParked(where, runs, id) ?? projectForRun(where, liveOrNewest(runs)).root;
}

/** The worktree of the loop in which a task is parked, unless it is parked in this checkout too. */
export function parkedInLoop(where: CwdAndEnv, runs: readonly StoredRun[], id: string): string | undefined {
  return parkedReason(where.cwd, id) === null ? rootWhereParked(where, runs, id) : undefined;
}

function rootWhereParked(where: CwdAndEnv, runs: readonly StoredRun[], id: string): string | undefined {
  const roots = findAsk(runs, id) ? [] : distinctParkedAt(where, runs, id).map(({ root }) => root);
  if (roots.length < 2) return roots[0];
  throw new UserError(
    `${spelledOut(id)} is parked on different questions in several plans.`,
    `Name the run, or give the command in its folder: ${listed(roots)}`,
  );
}
