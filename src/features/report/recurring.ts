import { groupBy } from '../../formats/group-by.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { Fault } from '../../kernel/events.ts';
import type { Recurrence, Rejection } from './model.ts';

const GUARDRAILS: Record<Fault, string> = {
  check: `Say in ${LAYOUT.guide} how to run this check, and what it most often trips on.`,
  review: `Say in ${LAYOUT.guide} what the reviewer keeps refusing.`,
  'no-claim': 'Read a transcript: the agent may lack a permission, or the tasks may be too vague to finish.',
  engine:
    'Read a transcript. If the engine ran out of time or context, split the tasks, or raise "timeout" or "idleTimeout".',
  conflict: 'Put tasks that touch the same files in order with after:, or use fewer workers.',
  'git-hook': `Add the hook's command to "checks", so that agents are told to run it.`,
  secret: `Say in ${LAYOUT.guide} where secrets come from, so that none is written into a file.`,
  other: `If these have one cause, say in ${LAYOUT.guide} how to avoid it.`,
};

/** The faults that more than one task ran into, commonest first. */
export function recurringIn(tasks: readonly { id: string; rejections: readonly Rejection[] }[]): Recurrence[] {
  const all = tasks.flatMap(({ id, rejections }) => rejections.map((rejection) => ({ id, ...rejection })));
  const alike = groupBy(
    all,
    ({ fault, check, reason }) => `${fault} ${fault === 'other' ? reason.replace(/\d+/g, '') : check}`,
  );
  return [...alike.values()]
    .flatMap((group) => {
      const [commonest] = [...groupBy(group, ({ reason }) => reason).values()]
        .sort((a, b) => b.length - a.length)
        .flat();
      const ids = [...new Set(group.map(({ id }) => id))];
      if (!commonest || ids.length < 2) return [];
      const { fault, check, reason: example } = commonest;
      return { fault, check, times: group.length, tasks: ids, example, guardrail: GUARDRAILS[fault] };
    })
    .sort((one, other) => other.times - one.times);
}
