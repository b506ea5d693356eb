import { listed } from '../formats/wording.ts';
import type { IdHistory } from './ids.ts';
import { matchTasks, type Origins } from './match.ts';
import type { Box } from './outline.ts';
import type { Plan } from './parse.ts';
import { Rewrite } from './rewrite.ts';

const NAMED_AT_MOST = 5;

/** A proposal on its way to becoming the plan, with a record of what was undone in it. */
export class Repair {
  readonly before: Plan;
  readonly ids: IdHistory;
  plan: Plan;
  #matched: { plan: Plan; origins: Origins } | null = null;
  readonly #undone = new Map<string, Set<string>>();

  constructor(before: Plan, proposal: Plan, ids: IdHistory) {
    this.before = before;
    this.plan = proposal;
    this.ids = ids;
  }

  get boxes(): Box[] {
    return this.plan.layout.boxes;
  }

  get origins(): Origins {
    if (this.#matched?.plan !== this.plan)
      this.#matched = { plan: this.plan, origins: matchTasks(this.before, this.plan) };
    return this.#matched.origins;
  }

  /** What has become of a task of the earlier plan. */
  boxOf(origin: Box | undefined): Box | undefined {
    for (const [box, was] of this.origins) if (was === origin) return box;
    return undefined;
  }

  edit(change: (rewrite: Rewrite) => void): void {
    const rewrite = new Rewrite(this.plan);
    change(rewrite);
    this.plan = rewrite.apply();
  }

  /** `what` is a sentence, or the start of one that the tasks' names complete. */
  report(what: string, task?: Box): void {
    const names = this.#undone.get(what) ?? new Set();
    if (task) names.add(task.id ?? `"${task.title.slice(0, 60)}"`);
    this.#undone.set(what, names);
  }

  /** One sentence for each kind of thing that was undone. */
  sentences(): string[] {
    return [...this.#undone].map(([what, names]) =>
      names.size === 0 ? `${what}.` : `${what} ${listed([...names], NAMED_AT_MOST)}.`,
    );
  }
}
