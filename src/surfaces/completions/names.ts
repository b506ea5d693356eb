import { findProject } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { listSpecs } from '../../config/specs.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { allRuns } from '../../journal/find-runs.ts';
import { taskHandle } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';
import { lineageOf, type Position, placeholderOf } from './position.ts';
import type { Candidate } from './values.ts';

/** The project's tasks, specs or runs, where a flag or argument of this name takes one. */
export function namesFor({ command, slot, typed }: Position, where: CwdAndEnv): Candidate[] {
  const name = slot?.name();
  const path = lineageOf(command).map((one) => one.name());
  if (name === 'run') return allRuns(where).map(({ id }) => ({ value: id }));
  if (name === 'spec' || (name === 'topic' && path.includes('spec'))) {
    return listSpecs(findProject(where.cwd).root).map((file) => ({
      value: placeholderOf(slot) === 'path' ? file : file.replace(/^[^/]+\/|\.\w+$/g, ''),
    }));
  }
  const isTaskId = name === 'id' && (path.includes('tasks') || path.includes('review'));
  if (!isTaskId && name !== 'task' && name !== 'after') return [];
  const earlierIds = typed.slice(0, typed.lastIndexOf(',') + 1);
  return verifiedPlan(findProject(where.cwd))
    .tasks.filter((task) => appliesTo(path, task))
    .map((task) => ({ value: earlierIds + taskHandle(task), about: task.title }));
}

function appliesTo(path: readonly string[], { state }: Task): boolean {
  if (path.includes('review')) return state === 'done';
  if (path.includes('retry')) return state === 'blocked';
  return state !== 'done' || !path.some((verb) => ['build', 'answer', 'drop'].includes(verb));
}
