import { groupsOf, idsOf, type Work } from '../../plan/groups.ts';
import type { Plan } from '../../plan/parse.ts';

/** Work that has been begun keeps its tasks, however notes and edits would regroup the plan meanwhile. */
export class BegunGroups {
  readonly #byId = new Map<string, string[]>();

  begin(work: Work): void {
    this.#byId.set(work.id, idsOf(work));
  }

  /** The work was parked or split, so its tasks may be grouped anew. */
  release(id: string): void {
    this.#byId.delete(id);
  }

  /** The ids of the tasks that are built under this one's. */
  idsOf(id: string): string[] {
    return this.#byId.get(id) ?? [id];
  }

  groupsIn(plan: Plan): string[][] {
    if (!plan.list) return [];
    const begun = [...this.#byId.values()];
    const taken = new Set(begun.flat());
    return [...begun, ...groupsOf(plan).map((ids) => ids.filter((id) => !taken.has(id)))];
  }
}
