import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Project, stateDirOf } from '../../config/project.ts';
import type { Whereabouts } from '../../config/session.ts';
import { messageOf } from '../../errors.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { allRuns, isLive } from '../../journal/find-runs.ts';
import { readHeader } from '../../journal/reader.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { taskHandle } from '../../plan/find-task.ts';
import { dependantsIn, heldUpBy } from '../../plan/order.ts';
import type { Task } from '../../plan/parse.ts';
import { planProblems } from '../../plan/validate.ts';

export interface Card extends Pick<Task, 'title' | 'state' | 'section' | 'after' | 'blocked' | 'question'> {
  id: string;
  /** How many tasks wait for it while it is parked. */
  holdsUp: number;
}

export interface PlanOutlook {
  project: string;
  cards: Card[];
  /** What would keep it from being built. */
  problems: string[];
}

export interface RunListing {
  id: string;
  workflow: string;
  branch: string | null;
  startedAt: number;
  isLive: boolean;
}

export function planOutlook(project: Project): PlanOutlook {
  const name = basename(project.root);
  try {
    const plan = verifiedPlan(project, { mayBeAbsent: true });
    const dependants = dependantsIn(plan);
    const cards = plan.tasks.map((task) => {
      const { title, state, section, after, blocked, question } = task;
      const id = taskHandle(task);
      const holdsUp = state === 'blocked' ? heldUpBy(plan, id, dependants).length : 0;
      return { id, title, state, section, after, blocked, question, holdsUp };
    });
    const problems = planProblems(plan, () => true).map(({ line, message }) => `${LAYOUT.plan}:${line}: ${message}`);
    return { project: name, cards, problems };
  } catch (error) {
    return { project: name, cards: [], problems: [messageOf(error)] };
  }
}

/** Changes whenever the plan may have: the checkpoint, which is saved by a rename, says which ticks are verified. */
export function planStamp(project: Project, { env }: Whereabouts): string {
  const paths = [join(project.root, LAYOUT.plan), stateDirOf(project, env)];
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
}

/** Newest first. A run that had ended in `earlier` is not read again. */
export function runListings(where: Whereabouts, earlier: readonly RunListing[]): RunListing[] {
  const ended = new Map(earlier.filter((run) => !run.isLive).map((run) => [run.id, run]));
  return allRuns(where)
    .flatMap((run) => ended.get(run.id) ?? listingOf(run))
    .reverse();
}

function listingOf(run: RunFolder): RunListing[] {
  const header = readHeader(run.journal);
  if (!header) return [];
  const { workflow, branch, startedAt } = header;
  return [{ id: run.id, workflow, branch, startedAt, isLive: isLive(run) }];
}
