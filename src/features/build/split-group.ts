import { gist, listed } from '../../formats/wording.ts';
import { note } from '../../kernel/events.ts';
import { BUILT_ALONE, idsOf, partsOf, type Work } from '../../plan/groups.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { BuildPorts } from './ports.ts';

/** Takes a group apart in place of parking it. If the builder blamed some of its tasks, the others may stay together. */
export async function splitGroup(
  work: Work,
  { reason, blamed }: { reason: string; blamed: readonly string[] },
  workspace: Checkout,
  { backlog, records }: BuildPorts,
): Promise<void> {
  const group = idsOf(work);
  const parts = partsOf(backlog.plan, group);
  const atFault = parts.filter((part) => [part, ...part.tests].some(({ task }) => blamed.includes(task.id ?? '')));
  // The work of all its tasks is mixed, and would land under the name of the first.
  const ref = await workspace.moveWorkToRef(`shelved/group-${work.id}`);
  const kept = ref ? ` Its unverified work is kept at \`${ref}\`.` : '';
  for (const { task } of atFault.length > 0 ? atFault : parts)
    if (task.id !== null) backlog.annotate(task.id, 'note', `${BUILT_ALONE} (${gist(reason, 200)}).${kept}`);
  await records.commitPlan(`chore: split the group of ${work.id}`);
  workspace.checkpoint.setUnderway(null);
  note(workspace.journal, `${listed(group, 20)} did not land together, so they are now built apart.`);
}
