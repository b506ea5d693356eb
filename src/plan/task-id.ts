import type { TaskRef } from '../kernel/events.ts';

/** The same for all ways to type one id: `T010`, `t10` and `10`, or `2.1` and `2.1.`. */
export function idKey(id: string): string {
  return id
    .trim()
    .toLowerCase()
    .replace(/^(?:t-?)?0*(?=\d)|\.$/g, '');
}

export function isSameId(id: string | null | undefined, given: string): boolean {
  return typeof id === 'string' && idKey(id) === idKey(given);
}

/** Whether an id names this task, or another of its group. */
export function isNamedBy({ id, group = [id] }: TaskRef, given: string): boolean {
  return group.some((one) => isSameId(one, given));
}
