import { hasOtherWork, newestTaskCommit, refOf } from '../../git/history.ts';
import type { Push } from '../../git/remotes.ts';
import { warn } from '../../kernel/events.ts';
import { oneAtATime } from '../../kernel/one-at-a-time.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { BranchHealth } from './branch-health.ts';

const NOT_PUSHED = 'The branch ends in commits that have passed no check, so those are not pushed.';

/** Pushes verified commits, with vralphy's own records on top of them, and nothing else. */
export class Publisher {
  readonly #checkout: Checkout;
  readonly #push: Push;
  readonly #hasLeftBranch: () => boolean;

  readonly #inTurn = oneAtATime();
  /** The newest commit that may be pushed, and the last one that was. */
  #due = '';
  #pushed = '';

  /** `hasLeftBranch`: the run has gone on on a branch of its own, whose commits are not the user's branch's to publish. */
  constructor(checkout: Checkout, push: Push, hasLeftBranch: () => boolean) {
    this.#hasLeftBranch = hasLeftBranch;
    this.#checkout = checkout;
    this.#push = push;
  }

  /** A failure stops no task. */
  async publish(commit: string, signal: AbortSignal): Promise<void> {
    if (this.#hasLeftBranch()) return;
    this.#due = commit;
    this.#warn(await this.#pushDue(signal));
  }

  /** Pushes whatever is still unpushed, from this run or an earlier one. If that fails, so does the run. */
  async finish(ending: Stop, { lastGreenCommit: green, red }: BranchHealth): Promise<Stop> {
    const { git, paths, setup } = this.#checkout;
    if (this.#hasLeftBranch()) {
      this.#warn("The commits on the run's own branch are not pushed.");
      return ending;
    }
    const isSuccess = exitCodeOf(ending) === 0;
    if ((setup.signal.aborted && !isSuccess) || (red && !green)) return ending;
    const tip = (await git.resolve(refOf(this.#checkout))) ?? this.#checkout.base;
    const lastTask = await newestTaskCommit(git, green ?? tip);
    const verified = green ?? lastTask;
    this.#due = verified && !(await hasOtherWork(git, `${verified}..${tip}`, paths)) ? tip : lastTask;
    if (this.#due !== tip) this.#warn(NOT_PUSHED);

    // A stop between tasks aborts the run's signal, and is still an orderly end.
    const problem = await this.#pushDue(setup.signal.aborted ? new AbortController().signal : setup.signal);
    if (problem && isSuccess)
      return stop('push-failed', `${ending.message} ${problem}`, 'The commits are safe here. Push them with git push.');
    this.#warn(problem);
    return ending;
  }

  #pushDue(signal: AbortSignal): Promise<string | null> {
    return this.#inTurn(async () => {
      const commit = this.#due;
      if (!commit || commit === this.#pushed) return null;
      const problem = await this.#push(commit, signal);
      if (!problem) this.#pushed = commit;
      return problem;
    });
  }

  #warn(text: string | null): void {
    if (text) warn(this.#checkout.journal, text);
  }
}
