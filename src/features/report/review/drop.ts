import { flagOf } from '../../../config/plan-source.ts';
import { findProject, movedTo, repositoryOf } from '../../../config/project.ts';
import { requirePlan } from '../../../config/read-plan.ts';
import type { Session } from '../../../config/session.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { forPlan } from '../../../formats/plan-flag.ts';
import { joined, listed } from '../../../formats/wording.ts';
import { Git } from '../../../git/git.ts';
import { isAncestor } from '../../../git/history.ts';
import { filesChangedBy, type TaskCommit, taskCommits } from '../../../git/task-commits.ts';
import { LoopRecords } from '../../../journal/loop-record.ts';
import type { TaskRef } from '../../../kernel/events.ts';
import { exitCodeOf } from '../../../kernel/stop.ts';
import { dependantsOf } from '../../../plan/order.ts';
import { mergeItems } from '../../merge/merge.ts';
import { revertOf } from '../../merge/revert.ts';
import type { ReviewItem } from './queue.ts';

const ADD_UNDO_TASK = 'add a task that undoes it: vralphy tasks add "title"';

/** Reverts a task, if the checks pass without it. Returns what to tell the user. */
export async function drop(session: Session, item: ReviewItem, comment: string | null): Promise<string> {
  const setup = await setupForDrop(
    loadSetup(movedTo(session, findProject(session.cwd, { plan: item.run.plan }))),
    item,
  );
  const repository = repositoryOf(setup);
  const git = new Git(repository, setup.env);
  const unreverted = (await taskCommits(git, { prefix: repository.prefix, planName: setup.planSource.name })).filter(
    ({ isReverted }) => !isReverted,
  );
  const target = commitOf(item, unreverted);
  const others = unreverted.flatMap(({ commit, taskId }) =>
    commit === target.commit && !target.group.includes(taskId) ? taskId : [],
  );
  if (others.length > 0)
    throw new UserError(
      `${target.taskId} was squashed into one commit with ${listed(others)}.`,
      `To be rid of it, ${ADD_UNDO_TASK}`,
    );
  const task = { id: target.taskId, title: item.task.title, commit: target.commit, group: target.group };
  const { ending, held } = await mergeItems(setup, {
    workflow: 'revert',
    items: async (checkout) => [await revertOf(checkout, task, comment && setup.redact(comment))],
    fix: '',
    trustChanges: setup.flags.trustChanges === true,
  });
  const [refused] = held;
  if (refused) {
    const later = unreverted.slice(0, unreverted.indexOf(target));
    const mayBeLaterWork = refused.fault === 'conflict' || refused.fault === 'check';
    const fix = mayBeLaterWork ? await adviceOnLaterTasks(setup, git, target, later) : 'Fix that, then try again.';
    throw new UserError(`${task.id} stays, since its revert cannot land: ${refused.reason}`, fix, EXIT.needsPerson);
  }
  if (ending.reason !== 'finished') throw new UserError(ending.message, ending.fix ?? '', exitCodeOf(ending));
  return forPlan(droppedMessage(setup, task, comment !== null), flagOf(setup.planSource));
}

/** A loop's task is dropped in its worktree until it has been merged, and after that in this checkout. */
async function setupForDrop(here: Setup, { run, task }: ReviewItem): Promise<Setup> {
  const repository = repositoryOf(here);
  const isSettled = new LoopRecords(repository).all().some(({ settled }) => settled.includes(task.commit));
  const isHere =
    run.root === here.root || isSettled || (await isAncestor(new Git(repository, here.env), task.commit, 'HEAD'));
  return isHere ? here : loadSetup(movedTo(here, { ...here, root: run.root }));
}

/** Finds the task by its commit, since a merge may have given it another id. */
function commitOf({ run, task }: ReviewItem, unreverted: TaskCommit[]): TaskCommit {
  const inCommit = unreverted.filter(({ commit }) => commit === task.commit);
  const found = inCommit.find(({ taskId }) => taskId === task.id) ?? inCommit[0];
  if (found) return found;
  const fix = joined(' ', [run.branch && `It was built on ${run.branch}.`, 'Switch to the branch that has it.']);
  throw new UserError(`This branch does not have the work of ${task.id} (${task.commit.slice(0, 7)}).`, fix);
}

/** Advice on which later tasks to drop first: those that depend on this one or touch its files, or else all of them. */
async function adviceOnLaterTasks(setup: Setup, git: Git, target: TaskCommit, later: TaskCommit[]): Promise<string> {
  const commits = [target, ...later].map(({ commit }) => commit);
  const files = await filesChangedBy(git, commits, {
    prefix: repositoryOf(setup).prefix,
    without: setup.planSource.path,
  });
  const pathsOf = ({ commit }: TaskCommit) => files.get(commit)?.map(({ path }) => path) ?? [];
  const waiting = new Set(dependantsOf(requirePlan(setup), target.taskId).map(({ id }) => id));
  const touched = new Set(pathsOf(target));
  const blocking: string[] = [];
  for (const one of later.toReversed()) {
    if (!waiting.has(one.taskId) && !pathsOf(one).some((path) => touched.has(path))) continue;
    blocking.unshift(one.taskId);
    for (const path of pathsOf(one)) touched.add(path);
  }
  if (blocking.length > 0)
    return `Later tasks build on it. Drop those first, in this order: ${listed(blocking, 30)}. Or ${ADD_UNDO_TASK}`;
  if (later.length === 0) return `No later task is in its way. Fix that cause, or ${ADD_UNDO_TASK}`;
  const ids = later.map(({ taskId }) => taskId);
  return `A later task may use its work, and would have to be dropped first: ${listed(ids, 30)}. Or ${ADD_UNDO_TASK}`;
}

function droppedMessage(setup: Setup, { id, group = [id] }: TaskRef, hasComment: boolean): string {
  const dependants = dependantsOf(requirePlan(setup), id).filter((task) => !group.includes(task.id ?? ''));
  const others = group.filter((one) => one !== id);
  const named = (isDone: boolean) =>
    listed(
      dependants.flatMap((task) => ((task.state === 'done') === isDone ? (task.id ?? []) : [])),
      30,
    );
  const next = hasComment
    ? 'Its next brief has your comment.'
    : `The next build tries it again, unless you run: vralphy tasks drop ${id}`;
  return joined('\n', [
    setup.flags.dryRun ? `${id} would be reverted and reopened.` : `${id} is reverted and open again.\n${next}`,
    others.length > 0 && `Its group goes with it: ${listed(others, 30)}.`,
    named(true) && `Built on it, and still landed: ${named(true)}.`,
    named(false) && `Waiting for it: ${named(false)}.`,
  ]);
}
