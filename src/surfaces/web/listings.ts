import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Project, stateDirOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { listSpecs } from '../../config/specs.ts';
import { bestEffort, messageOf } from '../../errors.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { EvidenceStore } from '../../journal/evidence.ts';
import { allRuns, currentFactsOf } from '../../journal/find-runs.ts';
import { readHeader } from '../../journal/reader.ts';
import type { CurrentFacts } from '../../journal/status.ts';
import type { TaskCounts } from '../../kernel/events.ts';
import { taskHandle } from '../../plan/find-task.ts';
import { dependantsIn, heldUpBy } from '../../plan/order.ts';
import type { Task } from '../../plan/parse.ts';
import { countTasks, passedOverLines } from '../../plan/task-counts.ts';
import { planProblems } from '../../plan/validate.ts';

export interface TaskCard
  extends Pick<Task, 'title' | 'state' | 'section' | 'after' | 'blocked' | 'question' | 'doubts'> {
  id: string;
  /** For a parked task, how many tasks wait for it. */
  holdsUp: number;
}

export interface PlanListing {
  project: string;
  cards: TaskCard[];
  counts: TaskCounts;
  /** The faults that would keep it from being built. */
  problems: string[];
  /** The lines that have an unticked box and are no task. */
  passedOver: number[];
}

export interface RunListing extends CurrentFacts {
  id: string;
  workflow: string;
  branch: string | null;
  startedAt: number;
}

export function planListing(project: Project): PlanListing {
  const name = basename(project.root);
  try {
    const plan = verifiedPlan(project, { mayBeAbsent: true });
    const dependants = dependantsIn(plan);
    const cards = plan.tasks.map((task) => {
      const { title, state, section, after, blocked, question, doubts } = task;
      const id = taskHandle(task);
      const holdsUp = state === 'blocked' ? heldUpBy(plan, id, dependants).length : 0;
      return { id, title, state, section, after, blocked, question, doubts, holdsUp };
    });
    const problems = planProblems(plan, () => true).map(({ line, message }) => `${plan.path}:${line}: ${message}`);
    return {
      project: name,
      cards,
      counts: countTasks(plan),
      problems,
      passedOver: passedOverLines(plan),
    };
  } catch (error) {
    return {
      project: name,
      cards: [],
      counts: countTasks({ tasks: [] }),
      problems: [messageOf(error)],
      passedOver: [],
    };
  }
}

/**
 * A value that changes whenever the plan may have. It covers the state folder too, because the checkpoint there says
 * which ticks are verified, and saving that renames a file in the folder.
 */
export function planStamp(project: Project, { env }: CwdAndEnv): string {
  return stampOf([join(project.root, project.planSource.path), stateDirOf(project, env)]);
}

/** A value that changes with a spec, with the commit that is checked out, and when a scenario has been run. */
export function specsStamp(project: Project): string {
  const { root, repository } = project;
  if (!repository) return '';
  const specs = (bestEffort(() => listSpecs(root)) ?? []).map((path) => join(root, path));
  return hash(
    'sha1',
    stampOf([join(repository.gitDir, 'logs', 'HEAD'), ...new EvidenceStore(project).folders, ...specs]),
  );
}

function stampOf(paths: readonly string[]): string {
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
}

/** Newest first. */
export function runListings(where: CwdAndEnv): RunListing[] {
  return allRuns(where)
    .reverse()
    .flatMap((run) => {
      const header = readHeader(run.journal);
      if (!header) return [];
      const { workflow, branch, startedAt } = header;
      return { id: run.id, workflow, branch, startedAt, ...currentFactsOf(run) };
    });
}
