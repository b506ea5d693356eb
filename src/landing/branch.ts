// The branch that work lands on. It only ever moves forward.

import { checkedOutNow, fastForward } from '../git/refs.ts';
import { restoreFiles } from '../git/staging.ts';
import type { Obstructed } from '../kernel/ports.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { MergeQueue } from './queue.ts';

/** `moved`: the user has committed or reset since, and `tip` is now their commit. */
export type Advance = { kind: 'advanced' } | { kind: 'moved' } | Obstructed;

interface Advancing {
  taskId?: string;
  keepPlan?(move: () => Promise<Advance>): Promise<Advance>;
}

export interface TargetBranch {
  readonly queue: MergeQueue;
  /** The commit to land on; `null` where the work is done on the branch itself. */
  readonly tip: string | null;
  advance(commit: string, work: Advancing): Promise<Advance>;
}

/** For work that is done in place. Its commit is made on the branch, so nothing is left to advance. */
export function inPlace(): TargetBranch {
  return { queue: new MergeQueue(), tip: null, advance: async () => ({ kind: 'advanced' }) };
}

/** The branch of the user's checkout, for work that is done in worktrees. The user may go on working there meanwhile. */
export class UsersBranch implements TargetBranch {
  readonly queue = new MergeQueue();
  readonly #checkout: Checkout;
  readonly #checkedOut: string;
  #tip: string;

  constructor(checkout: Checkout) {
    this.#checkout = checkout;
    this.#checkedOut = checkedOutNow(checkout.git);
    this.#tip = checkout.base;
  }

  get tip(): string {
    return this.#tip;
  }

  get isCheckedOut(): boolean {
    return checkedOutNow(this.#checkout.git) === this.#checkedOut;
  }

  /** Reads the tip again, and returns whether it had moved. */
  async rereadTip(): Promise<boolean> {
    const earlier = this.#tip;
    this.#tip = await this.#checkout.git.head();
    return this.#tip !== earlier;
  }

  async committedPlan(): Promise<Plan> {
    return parsePlan(await this.#checkout.git.textAt('HEAD', this.#checkout.paths.plan));
  }

  async advance(commit: string, work: Advancing): Promise<Advance> {
    const move = () => this.#fastForward(commit, work);
    const advance = await (work.keepPlan ? work.keepPlan(move) : move());
    // Recovery must not redo a landing that was complete, since the user may have undone it since.
    this.#checkout.checkpoint.setAdvancing(null);
    return advance;
  }

  async #fastForward(commit: string, work: Advancing): Promise<Advance> {
    const { git, checkpoint, paths, branch } = this.#checkout;
    if (!this.isCheckedOut) return { kind: 'obstructed', text: `the checkout has left ${branch ?? 'its commit'}` };
    if (await this.rereadTip()) return { kind: 'moved' };
    checkpoint.setAdvancing({ commit, taskId: work.taskId ?? '' });
    let refusal = await fastForward(git, commit);
    if (refusal !== null && (await this.rereadTip())) return { kind: 'moved' };
    if (refusal !== null && work.keepPlan) {
      // The plan's uncommitted notes may be in the way. If git does not track the plan, there is nothing to restore.
      await restoreFiles(git, [paths.plan]).catch(() => {});
      refusal = await fastForward(git, commit);
    }
    if (refusal !== null)
      return { kind: 'obstructed', text: `it passed its checks, but your checkout is in the way: ${refusal}` };
    this.#tip = commit;
    return { kind: 'advanced' };
  }
}
