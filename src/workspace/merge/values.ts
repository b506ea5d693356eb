// A three-way merge of parsed data.

import { isDeepStrictEqual as isEqual } from 'node:util';
import { isRecord } from '../../formats/json.ts';
import type { Sides } from '../../git/conflicts.ts';
import { packageIn } from './names.ts';

/** Sets the value at a path of the landed side. `undefined` removes it. */
export interface Edit {
  path: string[];
  value: unknown;
  /** Nothing that was there is changed or removed. */
  isAddition: boolean;
}

/** What brings the work's changes to the landed side, or `null` if the two have changed one value in different ways. */
export function editsFor({ base, landed, work }: Sides<unknown>, path: string[] = []): Edit[] | null {
  if (isEqual(base, work) || isEqual(landed, work)) return [];
  if (isRecord(landed) && isRecord(work) && (base === undefined || isRecord(base))) {
    const at = (record: typeof base, key: string) => (record && Object.hasOwn(record, key) ? record[key] : undefined);
    const edits = Object.keys({ ...work, ...base }).map((key) =>
      editsFor({ base: at(base, key), landed: at(landed, key), work: at(work, key) }, [...path, key]),
    );
    return edits.includes(null) ? null : edits.flatMap((some) => some ?? []);
  }
  if (isEqual(base, landed)) return [{ path, value: work, isAddition: base === undefined }];
  const list = mergeLists({ base: base ?? [], landed, work });
  return list && (isEqual(list, landed) ? [] : [{ path, value: list, isAddition: true }]);
}

/** For a list to which the work has only added. It stays sorted if it was. */
export function mergeLists({ base, landed, work }: Sides<unknown>): unknown[] | null {
  if (!Array.isArray(base) || !Array.isArray(landed) || !Array.isArray(work)) return null;
  const notIn = (list: unknown[]) => (item: unknown) => !list.some((other) => isEqual(item, other));
  const added = work.filter(notIn(base)).filter(notIn(landed));
  const taken = new Set(landed.map(nameOf));
  if (base.some(notIn(work)) || added.some((item) => taken.has(nameOf(item)))) return null;
  const merged = [...landed, ...added];
  return isSorted(landed) && isSorted(work) ? merged.sort((one, other) => compare(`${one}`, `${other}`)) : merged;
}

export function isSorted(items: readonly unknown[]): boolean {
  return items.every((item, at) => typeof item === 'string' && (at === 0 || compare(String(items[at - 1]), item) <= 0));
}

/** The order in which npm writes dependencies. */
export function compare(one: string, other: string): number {
  return one.localeCompare(other, 'en');
}

/** An object goes by its first entry, such as its id or its path, and a requirement by its package. */
function nameOf(item: unknown): string {
  if (typeof item === 'string') return /^[\w.-]+(?:\[.*\])?\s*(?:[<>=~!;]|$)/.test(item) ? packageIn(item) : item;
  return JSON.stringify(isRecord(item) ? Object.entries(item)[0] : item);
}
