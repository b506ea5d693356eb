import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { planRecordFile } from '../../config/plan-record.ts';
import { type Project, stateDirOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { allSpecs } from '../../config/specs.ts';
import { bestEffort, messageOf } from '../../errors.ts';
import { decisionsFile } from '../../features/report/review/decisions.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { Git } from '../../git/git.ts';
import { PARKED } from '../../git/refs.ts';
import { landedTaskIds } from '../../git/task-commits.ts';
import { EvidenceStore } from '../../journal/evidence.ts';
import { allRuns, currentFactsOf } from '../../journal/find-runs.ts';
import { readHeader } from '../../journal/reader.ts';
import type { CurrentFacts } from '../../journal/status.ts';
import type { TaskCounts } from '../../kernel/events.ts';
import { taskHandle } from '../../plan/find-task.ts';
import { dependantsIn, heldUpBy } from '../../plan/order.ts';
import type { Plan, Task } from '../../plan/parse.ts';
import { countTasks, passedOverLines } from '../../plan/task-counts.ts';
import { type Problem, planProblems } from '../../plan/validate.ts';
import type { Environment } from '../../system/command.ts';

export interface TaskCard
  extends Pick<Task, 'title' | 'state' | 'section' | 'after' | 'blocked' | 'question' | 'doubts'> {
  id: string;
  /** For a parked task, how many tasks wait for it. */
  holdsUp: number;
  /** A note under it names work that was parked. */
  hasParkedWork: boolean;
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

export async function planListing(project: Project, { env }: CwdAndEnv): Promise<PlanListing> {
  const name = basename(project.root);
  try {
    const plan = verifiedPlan(project, { mayBeAbsent: true });
    const dependants = dependantsIn(plan);
    const cards = plan.tasks.map((task) => {
      const { title, state, section, after, blocked, question, doubts } = task;
      const id = taskHandle(task);
      const holdsUp = state === 'blocked' ? heldUpBy(plan, id, dependants).length : 0;
      return {
        id,
        title,
        state,
        section,
        after,
        blocked,
        question,
        doubts,
        holdsUp,
        hasParkedWork: task.source.includes(PARKED),
      };
    });
    const problems = (await problemsOf(plan, project, env)).map(
      ({ line, message }) => `${plan.path}:${line}: ${message}`,
    );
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

/** Only git knows whether an id that the plan lacks has landed, so it is asked if a problem depends on that. */
async function problemsOf(plan: Plan, { repository, planSource }: Project, env: Environment): Promise<Problem[]> {
  const problems = planProblems(plan, () => false);
  if (problems.length === 0 || !repository) return problems;
  const landed = await landedTaskIds(new Git(repository, env), {
    prefix: repository.prefix,
    planName: planSource.name,
  });
  return planProblems(plan, (id) => landed.has(id));
}

/**
 * A value that changes whenever the plan may have. It covers the state folder too, because the checkpoint there says
 * which ticks are verified, and saving that renames a file in the folder.
 */
export function planStamp(project: Project, { env }: CwdAndEnv): string {
  return stampOf([
    join(project.root, project.planSource.path),
    planRecordFile(project) ?? '',
    stateDirOf(project, env),
  ]);
}

/** A value that changes with a spec, with the commit that is checked out, with a review's decision, and when a scenario has been run. */
export function specsStamp(project: Project): string {
  const { root, repository } = project;
  if (!repository) return '';
  const specs = (bestEffort(() => allSpecs(root)) ?? []).map((path) => join(root, path));
  return hash(
    'sha1',
    stampOf([
      join(repository.gitDir, 'logs', 'HEAD'),
      decisionsFile(project),
      ...new EvidenceStore(project).folders,
      ...specs,
    ]),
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
