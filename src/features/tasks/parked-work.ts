import { repositoryOf } from '../../config/project.ts';
import { requirePlan } from '../../config/read-plan.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { Git } from '../../git/git.ts';
import { newestParkedRef, PARKED } from '../../git/refs.ts';
import { runsOfPlan } from '../../journal/find-runs.ts';
import { parkedWorkIn } from '../../journal/task-titles.ts';
import { findTask } from '../../plan/find-task.ts';
import { findSameTask } from '../../plan/task-identity.ts';

const NOTED_REF = new RegExp(`${PARKED}[\\w/-]+(?:\\.[\\w/-]+)*`, 'g');

/**
 * The newest parked work of a task. A ref is named for an id, which another task may have had, so the note under the
 * task decides. Where that has been removed, the journals do.
 */
export async function parkedRefOf(setup: Setup, name: string): Promise<string | null> {
  const git = new Git(repositoryOf(setup), setup.env);
  const plan = requirePlan(setup);
  const task = findTask(plan, name);
  const noted = (task.source.match(NOTED_REF) ?? []).toReversed();
  const inJournals = parkedWorkIn(runsOfPlan(setup, setup)).filter(
    (parked) => findSameTask(parked, plan.tasks) === task,
  );
  for (const ref of [...noted, ...inJournals.map((parked) => parked.ref)]) if (await git.resolve(ref)) return ref;

  const other = task.id && (await newestParkedRef(git, task.id));
  if (!other) return null;
  throw new UserError(
    `The work that was parked as ${task.id} seems to be another task's.`,
    `Read it with: git show ${other}\nIf it is this task's, name that ref in a note under the task. Otherwise leave out --from-parked.`,
  );
}
