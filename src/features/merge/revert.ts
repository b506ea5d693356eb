import { paragraphs } from '../../formats/wording.ts';
import { commitMessageOf } from '../../git/history.ts';
import type { TaskRef } from '../../kernel/events.ts';
import { failure } from '../../kernel/ports.ts';
import { addField, reopen } from '../../plan/edit.ts';
import { sameTitle } from '../../plan/match.ts';
import { dependantsOf } from '../../plan/order.ts';
import { TRAILERS, withPlanName } from '../../plan/trailers.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Item } from './item.ts';

/** Undoes a task's commit and reopens the task. A comment goes under it as the owner's answer, which briefs carry. */
export async function revertOf(
  checkout: Checkout,
  { id, title, commit, group = [id] }: TaskRef & { commit: string },
  comment: string | null,
): Promise<Item> {
  const { git, paths } = checkout;
  const [original, earlier] = await Promise.all([commitMessageOf(git, commit), checkout.planAt(`${commit}~`)]);
  const subject = `Revert "${original.split('\n', 1)[0]}"`;
  return {
    commit,
    subject,
    needs: [],
    resolve(current) {
      const [was, is] = [earlier, current].map(({ layout }) => layout.boxes.find((box) => box.id === id));
      if (was && is && !sameTitle(was, is)) return failure(`${id} is now another task in the plan, "${is.title}"`);
      const open = group.reduce((plan, one) => reopen(plan, { id: one, title }, earlier), current);
      const answer = `An earlier take (${commit.slice(0, 7)}) was reverted in review. This time: ${comment}`;
      return {
        kind: 'resolved',
        patch: { verb: 'revert', commit },
        plan: comment === null ? open : addField(open, id, 'answer', answer),
        message: paragraphs(subject, `This reverts commit ${commit}.`),
        trailers: withPlanName(paths.planName, group.map((one) => `${TRAILERS.reverts}: ${one}`).join('\n')),
        task: null,
        reverts: group,
        // The tasks that were built on it keep their ticks, so those must stay true.
        checks: dependantsOf(current, id).flatMap(({ id: one, state, checks }) =>
          state === 'done' && !group.includes(one ?? '') ? checks : [],
        ),
      };
    },
  };
}
