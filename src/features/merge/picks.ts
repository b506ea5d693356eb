import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import type { Git } from '../../git/git.ts';
import { commitMessageOf, mergeBase, pathsChangedBy } from '../../git/history.ts';
import type { Patch } from '../../git/patches.ts';
import { REVERTED_COMMIT } from '../../git/task-commits.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { assignIds, reopen, tickTask, unblock } from '../../plan/edit.ts';
import { idsOf, refOf, workOf } from '../../plan/groups.ts';
import type { IdHistory } from '../../plan/ids.ts';
import { matchTasks } from '../../plan/match.ts';
import { mergeBranchEdits } from '../../plan/merge.ts';
import { tasksNamed } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';
import { bodyOf, planNameIn, TRAILERS, trailersIn, withPlanName, withTrailers } from '../../plan/trailers.ts';
import { editsBetween } from '../../run/memory/store.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Item, Resolved } from './item.ts';

const TRAILER_LINE = new RegExp(`^(${TRAILERS.task}|${TRAILERS.reverts}): *T\\d+`, 'gim');

/** Commits that were made elsewhere. */
interface Source {
  /** Where the other branch set out from. */
  base: string;
  /** Oldest first. */
  commits: readonly string[];
  /** Whether a person may have committed there. If not, a commit without a task brings nothing but its plan. */
  isAttended: boolean;
}

/** An item for each commit. One that touches the files of an earlier one needs it. */
export async function picksFrom(checkout: Checkout, { base, commits, isAttended }: Source): Promise<Item[]> {
  const { git, paths: own } = checkout;
  const planAt = (commit: string) => checkout.planAt(commit);
  const memories = own.prefix + LAYOUT.memories;
  const shared = await planAt((await mergeBase(git, 'HEAD', base)) ?? base);
  const lastToTouch = new Map<string, string>();
  const items: Item[] = [];
  for (const commit of commits) {
    const [{ message, taskIds, isGroup, revertedIds, paths }, before, after] = await Promise.all([
      describeCommit(git, commit),
      planAt(`${commit}~`),
      planAt(commit),
    ]);
    const [[taskId = null], [reverts = null]] = [taskIds, revertedIds];
    const isOfLessons = taskId === null && paths.join() === memories;
    const lessons = isOfLessons
      ? editsBetween(await git.textAt(`${commit}~`, memories), await git.textAt(commit, memories))
      : [];
    const files = taskId !== null || (isAttended && !isOfLessons) ? paths.filter((path) => path !== own.plan) : [];
    const forbidden = taskId === null ? [] : files.filter((path) => isWithin(path, own.protected));
    const patch: Patch | null = files.length > 0 ? { verb: 'cherry-pick', commit } : null;
    items.push({
      commit,
      subject: message.split('\n', 1)[0] ?? '',
      needs: [...new Set(files.flatMap((path) => lastToTouch.get(path) ?? []))],
      resolve(current, ids) {
        const planName = planNameIn(bodyOf(message));
        if ((taskId ?? reverts) !== null && planName !== own.planName)
          return failure(`it is for a task of another plan, ${planName}, so take it with git merge`);
        if (forbidden.length > 0) return failure(`it changes ${listed(forbidden)}, which no task may`);
        if (taskIds.length > 1 && !(isGroup && current.list))
          return failure(`it squashes ${listed(taskIds)} into one, so take it with git merge`);
        // Only ticks are committed to a plan that is not vralphy's, so the commit cannot say which tasks it had there.
        if (checkout.setup.planSource.kind !== 'own' && (taskId ?? reverts) !== null) {
          const plan = assignIds(current, ids.highestUsed);
          const picked: Resolved = { kind: 'resolved', patch, plan, message, task: null };
          if (taskId === null) return asRevert(picked, revertedIds, reverts);
          const here = idsOfTicked(before, after, plan);
          // A task that vralphy added over there, as for an exam, has no box.
          if (here.length === 0) return { ...picked, task: { id: taskId, title: message.split('\n', 1)[0] ?? '' } };
          const renamed = plan.list ? message : message.replace(TRAILER_LINE, `$1: ${here[0]}`);
          return asTasks({ ...picked, message: renamed }, here, taskId, ids);
        }
        const { plan, taskId: id } = mergeBranchEdits(
          { shared, before, after, taskId: reverts ?? taskId },
          current,
          ids,
        );
        const renumbered = id === null ? message : message.replace(TRAILER_LINE, `$1: ${id}`);
        const picked: Resolved = { kind: 'resolved', patch, plan, message: renumbered, lessons, task: null };
        if (reverts !== null) return asRevert(picked, id === null ? [] : [id], reverts);
        return id === null ? picked : asTasks(picked, [id], taskId, ids);
      },
    });
    for (const path of files) lastToTouch.set(path, commit);
  }
  return items;
}

async function describeCommit(git: Git, commit: string) {
  const paths = await pathsChangedBy(git, commit);
  let message = await commitMessageOf(git, commit);
  // A revert by hand names only a commit, which will have another id here, so the task is named too.
  for (const undone of message.match(REVERTED_COMMIT) ?? []) {
    const body = bodyOf(await commitMessageOf(git, undone));
    for (const id of trailersIn(body, TRAILERS.task))
      message = withTrailers(message, withPlanName(planNameIn(body), `${TRAILERS.reverts}: ${id}`));
  }
  const named = (key: string) => [...new Set(trailersIn(bodyOf(message), key))];
  // A squash has the trailers of each commit in a paragraph of their own.
  const isGroup = bodyOf(message).filter((paragraph) => trailersIn([paragraph], TRAILERS.task).length > 0).length === 1;
  const taskIds = isGroup ? named(TRAILERS.task) : named(TRAILERS.task).reverse();
  return { message, taskIds, isGroup, revertedIds: named(TRAILERS.reverts), paths };
}

/** The tasks that were dropped over there lose their ticks here too. `idsHere` are their ids in this plan. */
function asRevert(picked: Resolved, idsHere: readonly string[], idThere: string | null): Resolved | Failure {
  const tasks = tasksNamed(picked.plan, idsHere);
  if (tasks.length === 0) return failure(`the task that it reverts, ${idThere}, is not in this plan`);
  return { ...picked, plan: tasks.reduce((plan, task) => reopen(plan, task, plan), picked.plan), reverts: idsHere };
}

/** `idsHere` are those of one task, or of a group. */
function asTasks(
  picked: Resolved,
  idsHere: readonly string[],
  idThere: string | null,
  ids: IdHistory,
): Resolved | Failure {
  const { plan } = picked;
  const tasks = tasksNamed(plan, idsHere);
  const names = listed(idsHere);
  const [first] = tasks;
  if (first ? tasks.every(({ state }) => state === 'done') : idsHere.every(ids.isLanded)) {
    // Its plan is still wanted, since later commits may build tasks that it added.
    const message = `chore: update the plan from a second take on ${names}`;
    return { ...picked, patch: null, message, leftOut: `${names} is done here already` };
  }
  if (!first) return failure(`its task, ${idThere}, is not in this plan`);
  const outside = tasks.flatMap(({ after }) => after).filter((id) => !idsHere.includes(id));
  const awaited = tasksNamed(plan, outside).filter(({ state }) => state !== 'done');
  if (awaited.length > 0) return failure(`${names} waits for ${awaited.map((one) => one.id).join(', ')}`);
  const work = workOf(first, tasks);
  const ticked = tickTask(idsOf(work).reduce(unblock, plan), ...idsOf(work));
  return { ...picked, plan: ticked, task: refOf(work), checks: work.checks };
}

/** The ids that `plan` has for the tasks that were ticked between two texts of its file. */
function idsOfTicked(before: Plan, after: Plan, plan: Plan): string[] {
  const changed = [...matchTasks(before, after)].filter(([now, was]) => now.mark === 'ticked' && was.mark !== 'ticked');
  const ticked = new Set(changed.map(([, was]) => was));
  return [...matchTasks(before, plan)].flatMap(([here, was]) => (ticked.has(was) ? (here.id ?? []) : []));
}
