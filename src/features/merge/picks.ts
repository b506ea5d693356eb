import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import type { Git } from '../../git/git.ts';
import { commitMessageOf, mergeBase, pathsChangedBy } from '../../git/history.ts';
import type { Patch } from '../../git/patches.ts';
import { REVERTED_COMMIT } from '../../git/task-commits.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { reopen, tickTask, unblock } from '../../plan/edit.ts';
import type { IdHistory } from '../../plan/ids.ts';
import { mergeBranchEdits } from '../../plan/merge.ts';
import { bodyOf, planNameIn, TRAILERS, trailersIn, withPlanName, withTrailers } from '../../plan/trailers.ts';
import { editsBetween } from '../../run/memory/store.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Item, Resolved } from './item.ts';

const TRAILER_LINE = new RegExp(`^(${TRAILERS.task}|${TRAILERS.reverts}): *\\w+`, 'gim');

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
    const [{ message, taskIds, reverts, paths }, before, after] = await Promise.all([
      describeCommit(git, commit),
      planAt(`${commit}~`),
      planAt(commit),
    ]);
    const [taskId = null] = taskIds;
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
        if (taskIds.length > 1) return failure(`it squashes ${listed(taskIds)} into one, so take it with git merge`);
        const { plan, taskId: id } = mergeBranchEdits(
          { shared, before, after, taskId: reverts ?? taskId },
          current,
          ids,
        );
        const renumbered = id === null ? message : message.replace(TRAILER_LINE, `$1: ${id}`);
        const picked: Resolved = { kind: 'resolved', patch, plan, message: renumbered, lessons, task: null };
        if (reverts !== null) return asRevert(picked, id, reverts);
        return id === null ? picked : asTask(picked, id, taskId, ids);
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
  return { message, taskIds: named(TRAILERS.task).reverse(), reverts: named(TRAILERS.reverts)[0] ?? null, paths };
}

/** A task that was dropped over there loses its tick here too. `id` is its id in this plan. */
function asRevert(picked: Resolved, id: string | null, idThere: string): Resolved | Failure {
  const { plan } = picked;
  const task = plan.tasks.find((one) => one.id === id);
  if (id === null || !task) return failure(`the task that it reverts, ${idThere}, is not in this plan`);
  return { ...picked, plan: reopen(plan, { id, title: task.title }, plan), reverts: id };
}

function asTask(picked: Resolved, id: string, idThere: string | null, ids: IdHistory): Resolved | Failure {
  const { plan } = picked;
  const task = plan.tasks.find((one) => one.id === id);
  if (task ? task.state === 'done' : ids.isLanded(id)) {
    // Its plan is still wanted, since later commits may build tasks that it added.
    const message = `chore: update the plan from a second take on ${id}`;
    return { ...picked, patch: null, message, leftOut: `${id} is done here already` };
  }
  if (!task) return failure(`its task, ${idThere}, is not in this plan`);
  const awaited = plan.tasks.filter((one) => one.state !== 'done' && task.after.includes(one.id ?? ''));
  if (awaited.length > 0) return failure(`${id} waits for ${awaited.map((one) => one.id).join(', ')}`);
  return { ...picked, plan: tickTask(unblock(plan, id), id), task: { id, title: task.title }, checks: task.checks };
}
