import { findProject, projectOf } from '../../config/project.ts';
import type { CwdAndEnv } from '../../config/session.ts';
import { listSpecs } from '../../config/specs.ts';
import { bestEffort } from '../../errors.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { allRuns } from '../../journal/find-runs.ts';
import { taskHandle } from '../../plan/find-task.ts';
import type { Task } from '../../plan/parse.ts';
import { lineageOf, type Position, placeholderOf } from './position.ts';

export interface Candidate {
  value: string;
  about?: string;
}

/** Whether the shell should complete paths here, judged by the placeholder in the help, such as `<file>`. */
export function pathKindOf({ slot }: Position): 'files' | 'folders' | null {
  const placeholder = placeholderOf(slot);
  if (placeholder === 'folder') return 'folders';
  return placeholder === 'file' || placeholder === 'target' || placeholder === 'source' ? 'files' : null;
}

export function valuesAt(position: Position, where: CwdAndEnv): Candidate[] {
  const { slot, command } = position;
  if (!slot) return [];
  const everyFlag = lineageOf(command).flatMap(({ options }) => options);
  // `--review-engine` takes the same values as `--engine`.
  const described = slot.name().endsWith('-engine') ? everyFlag.find(({ long }) => long === '--engine') : slot;
  const fixed = slot.argChoices ?? choicesIn(described?.description ?? '');
  if (fixed.length > 0) return fixed.map((value) => ({ value }));
  // There may be no project, or a plan that cannot be read. The command itself will say so.
  return bestEffort(() => namesFor(position, where)) ?? [];
}

/** The values of a flag that the config validates are listed only in its help text, as in `auto, on or off`. */
function choicesIn(description: string): string[] {
  const list = description.replace(/^only | \(.*?\)|,? or your own$/g, '');
  return /^[\w-]+(?:(?:, |,? or )[\w-]+)+$/.test(list) ? list.split(/,? or |, /) : [];
}

/** The project's tasks, specs or runs, where a flag or argument of this name takes one. */
function namesFor({ command, slot, typed }: Position, where: CwdAndEnv): Candidate[] {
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
  return verifiedPlan(projectOf(where))
    .tasks.filter((task) => appliesTo(path, task))
    .map((task) => ({ value: earlierIds + taskHandle(task), about: task.title }));
}

function appliesTo(path: readonly string[], { state, doubts }: Task): boolean {
  if (path.includes('review')) return state === 'done';
  if (path.includes('settle')) return doubts.length > 0;
  if (path.includes('retry')) return state === 'blocked';
  return state !== 'done' || !path.some((verb) => ['build', 'answer', 'drop'].includes(verb));
}
