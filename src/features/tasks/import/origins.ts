import { oneLine } from '../../../formats/text.ts';
import type { Origin } from './item.ts';

/** How an imported task's note starts. A later import recognises the task by that note, even if it is retitled. */
export const ORIGIN_LABEL = 'Imported:';

const NOTE = new RegExp(`^[ \\t>*+-]*${ORIGIN_LABEL} (.+?)(?: of (.+?))?\\r?$`, 'gm');

export function originNote({ id, scope }: Origin): string {
  return `${ORIGIN_LABEL} ${id}${scope && ` of ${scope}`}`;
}

/** The origins that are noted in a task, a plan or a diff of one. */
export function originsIn(text: string): Origin[] {
  return [...text.matchAll(NOTE)].map(([, id = '', scope = '']) => ({ id: id.trim(), scope: scope.trim() }));
}

/** A map with origins as keys. An origin without a scope matches the same id in any scope. */
export class OriginMap<Value> {
  readonly #exact = new Map<string, Value>();
  readonly #inAnyScope = new Map<string, Value>();

  set(origin: Origin, value: Value): void {
    this.#exact.set(keyOf(origin), value);
    this.#inAnyScope.set(keyOf({ ...origin, scope: '' }), value);
  }

  get(origin: Origin): Value | undefined {
    const unscoped = keyOf({ ...origin, scope: '' });
    return this.#exact.get(keyOf(origin)) ?? (origin.scope === '' ? this.#inAnyScope : this.#exact).get(unscoped);
  }
}

function keyOf(origin: Origin): string {
  return originNote(origin).toLowerCase();
}

/** Titles that differ only in letter case, spacing or emphasis are the same. */
export function comparable(title: string): string {
  return oneLine(title.normalize().replace(/[*_`\\]/g, '')).toLowerCase();
}
