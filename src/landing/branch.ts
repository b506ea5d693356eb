// The branch that work lands on. It only ever moves forward.

import { operationInProgress } from '../git/history.ts';
import { checkedOutNow, fastForward } from '../git/refs.ts';
import { restoreFiles } from '../git/staging.ts';
import type { Obstructed } from '../kernel/ports.ts';
import type { Plan } from '../plan/parse.ts';
import type { PlanFile } from '../plan/plan-file.ts';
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

/** Opens a checkout of a new branch at `tip`, for a run that can no longer land on the user's. */
type MoveAway = (tip: string, why: string) => Promise<Checkout>;

/** The branch of the user's checkout, for work that is done in worktrees. The user may go on working there meanwhile. */
export class UsersBranch implements TargetBranch {
  readonly queue = new MergeQueue();
  readonly #usersCheckout: Checkout;
  readonly #checkedOut: string;
  readonly #moveAway: MoveAway | undefined;
  #ownCheckout: Checkout | null = null;
  #moving: Promise<void> | null = null;
  #tip: string;

  /** With `moveAway`, whatever keeps work off the user's branch sends it, and all later work, to a branch of its own. */
  constructor(checkout: Checkout, moveAway?: MoveAway) {
    this.#usersCheckout = checkout;
    this.#checkedOut = checkedOutNow(checkout.git);
    this.#moveAway = moveAway;
    this.#tip = checkout.base;
  }

  get tip(): string {
    return this.#tip;
  }

  /** Where the branch that work lands on is checked out. */
  get checkout(): Checkout {
    return this.#ownCheckout ?? this.#usersCheckout;
  }

  get hasMovedAway(): boolean {
    return this.#ownCheckout !== null;
  }

  /** The plan file of whichever checkout that is. */
  get planFile(): PlanFile {
    const file = () => this.checkout.planFile();
    return {
      read: () => file().read(),
      write: (text) => file().write(text),
      setShown: (isShown) => file().setShown(isShown),
      keepProposal: (text) => file().keepProposal(text),
    };
  }

  /** Not so while the user has another branch checked out, or is in the middle of a merge or the like. */
  get isAvailable(): boolean {
    const { git } = this.#usersCheckout;
    return (
      this.hasMovedAway ||
      (!this.#moving && checkedOutNow(git) === this.#checkedOut && operationInProgress(git) === null)
    );
  }

  /** Returns whether this call was the one that left the user's branch. */
  async leaveIfUnavailable(): Promise<boolean> {
    if (this.isAvailable) return false;
    const isFirst = this.#moving === null;
    return (await this.#leave(this.#whyUnavailable())) && isFirst;
  }

  /** Reads the tip again, and returns whether it had moved. */
  async rereadTip(): Promise<boolean> {
    const earlier = this.#tip;
    this.#tip = await this.checkout.git.head();
    return this.#tip !== earlier;
  }

  committedPlan(): Promise<Plan> {
    return this.checkout.planAt('HEAD');
  }

  async advance(commit: string, work: Advancing): Promise<Advance> {
    const move = () => this.#moveTo(commit, work);
    const advance = await (work.keepPlan ? work.keepPlan(move) : move());
    // Recovery must not redo a landing that was complete, since the user may have undone it since.
    this.checkout.checkpoint.setAdvancing(null);
    return advance;
  }

  async #moveTo(commit: string, work: Advancing): Promise<Advance> {
    const advance = await this.#fastForward(commit, work);
    if (advance.kind !== 'obstructed' || this.hasMovedAway) return advance;
    this.checkout.checkpoint.setAdvancing(null);
    return (await this.#leave(advance.text)) ? this.#fastForward(commit, work) : advance;
  }

  async #fastForward(commit: string, work: Advancing): Promise<Advance> {
    const { git, checkpoint, paths } = this.checkout;
    if (!this.isAvailable) return { kind: 'obstructed', text: this.#whyUnavailable() };
    if (await this.rereadTip()) return { kind: 'moved' };
    checkpoint.setAdvancing({ commit, taskId: work.taskId ?? '' });
    let refusal = await fastForward(git, commit);
    if (refusal !== null && (await this.rereadTip())) return { kind: 'moved' };
    const plan = refusal !== null && work.keepPlan ? this.planFile.read() : null;
    if (plan !== null) {
      // The plan's uncommitted notes may be in the way. If git does not track the plan, there is nothing to restore.
      await restoreFiles(git, [paths.plan]).catch(() => {});
      refusal = await fastForward(git, commit);
      if (refusal !== null) this.planFile.write(plan);
    }
    if (refusal !== null) return { kind: 'obstructed', text: `your checkout is in the way: ${refusal}` };
    this.#tip = commit;
    return { kind: 'advanced' };
  }

  #whyUnavailable(): string {
    const { git, branch } = this.#usersCheckout;
    const operation = operationInProgress(git);
    return operation
      ? `a git ${operation} is in progress in your checkout`
      : `your checkout has left ${branch ?? 'its commit'}`;
  }

  /** Returns whether there is somewhere else to go. */
  async #leave(why: string): Promise<boolean> {
    this.#moving ??=
      this.#moveAway?.(this.#tip, why).then((checkout) => {
        this.#ownCheckout = checkout;
      }) ?? null;
    await this.#moving;
    return this.hasMovedAway;
  }
}
