import type { Task } from '../../documents/plan/parse.ts';
import { listed } from '../../documents/wording.ts';
import { UserError } from '../../errors.ts';
import { findAsk } from '../ask/answer.ts';
import { findProject } from '../project.ts';
import { allRuns, isLive } from '../runs.ts';
import type { Whereabouts } from '../session.ts';
import { placeFinder, projectInView } from '../watch/place.ts';
import { verifiedPlan } from '../watch/status.ts';
import { spelledOut, taskHandle } from './find.ts';

/** What a task is parked on in the plan at `root`, or `null` if it is not parked there. */
export function parkedOn(root: string, id: string): string | null {
  const isIt = (task: Task) => taskHandle(task) === spelledOut(id) && task.state === 'blocked';
  const task = verifiedPlan(findProject(root), { mayBeAbsent: true }).tasks.find(isIt);
  return task?.question ?? task?.blocked ?? null;
}

/** Where a task is parked, in this checkout and its loops, the latest run's place first. */
export function everywhereParked(where: Whereabouts, id: string): { root: string; text: string }[] {
  const runs = allRuns(where).reverse();
  const placeOf = placeFinder(where);
  return [...new Set([...runs.filter(isLive), ...runs, null].map((run) => placeOf(run).project.root))].flatMap(
    (root) => {
      const text = parkedOn(root, id);
      return text === null ? [] : { root, text };
    },
  );
}

/** A question that several plans share is the latest run's. */
export function whereParked(where: Whereabouts, id: string): { root: string; text: string }[] {
  return everywhereParked(where, id).filter(
    ({ text }, at, all) => all.findIndex((other) => other.text === text) === at,
  );
}

/** The folder of the plan that an answer is for: the named run's, or else the one in which the task is parked. */
export function rootToAnswer(where: Whereabouts, id: string, runName: string | undefined): string {
  if (runName !== undefined) return projectInView(where, runName).root;
  return rootWhereParked(where, id) ?? projectInView(where).root;
}

/** The worktree of the loop in which a task is parked, unless it is parked in this checkout too. */
export function parkedInLoop(where: Whereabouts, id: string): string | undefined {
  return parkedOn(where.cwd, id) === null ? rootWhereParked(where, id) : undefined;
}

function rootWhereParked(where: Whereabouts, id: string): string | undefined {
  const roots = findAsk(where, id) ? [] : whereParked(where, id).map(({ root }) => root);
  if (roots.length < 2) return roots[0];
  throw new UserError(
    `${spelledOut(id)} is parked on different questions in several plans.`,
    `Name the run, or give the command in its folder: ${listed(roots)}`,
  );
}
