import { LAYOUT } from '../../documents/layout.ts';
import type { Fault } from '../../kernel/events.ts';
import type { Recurrence, Rejection } from './model.ts';

const GUARDRAILS: Record<Fault, string> = {
  check: `Say in ${LAYOUT.guide} how to run this check, and what it most often trips on.`,
  review: `Say in ${LAYOUT.guide} what the reviewer keeps refusing.`,
  'no-claim': 'Read a transcript: the agent may lack a permission, or the tasks may be too vague to finish.',
  engine: 'Split the tasks, or raise "timeout" or "idleTimeout".',
  conflict: 'Put tasks that touch the same files in order with after:, or use fewer workers.',
  'git-hook': `Add the hook's command to "checks", so that agents are told to run it.`,
  secret: `Say in ${LAYOUT.guide} where secrets come from, so that none is written into a file.`,
  other: `If these have one cause, say in ${LAYOUT.guide} how to avoid it.`,
};

/** The faults that more than one task ran into, commonest first. */
export function recurringIn(tasks: readonly { id: string; rejections: readonly Rejection[] }[]): Recurrence[] {
  const groups = new Map<string, { first: Rejection; ids: Set<string>; reasons: Map<string, number> }>();
  for (const { id, rejections } of tasks) {
    for (const rejection of rejections) {
      const { fault, check, reason } = rejection;
      const key = `${fault} ${fault === 'other' ? reason.replace(/\d+/g, '') : check}`;
      const group = groups.get(key) ?? { first: rejection, ids: new Set(), reasons: new Map() };
      group.ids.add(id);
      group.reasons.set(reason, (group.reasons.get(reason) ?? 0) + 1);
      groups.set(key, group);
    }
  }
  return [...groups.values()]
    .filter(({ ids }) => ids.size > 1)
    .map(({ first: { fault, check }, ids, reasons }) => ({
      fault,
      check,
      times: [...reasons.values()].reduce((sum, count) => sum + count),
      tasks: [...ids],
      example: [...reasons].reduce((most, one) => (one[1] > most[1] ? one : most))[0],
      guardrail: GUARDRAILS[fault],
    }))
    .sort((one, other) => other.times - one.times);
}
