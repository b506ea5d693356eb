import { hasOtherWork, OF_TASKS, refOf } from '../../git/history.ts';
import type { Push } from '../../git/pusher.ts';
import { warn } from '../../kernel/events.ts';
import { oneAtATime } from '../../kernel/one-at-a-time.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { Site } from '../../workspace/site.ts';
import type { Upkeep } from './upkeep.ts';

const NOT_PUSHED = 'The branch ends in commits that have passed no check, so those are not pushed.';

/** Pushes verified commits, with vralphy's own records on top of them, and nothing else. */
export class Publisher {
  readonly #site: Site;
  readonly #push: Push;
  readonly #ref: string;
  readonly #inTurn = oneAtATime();
  /** The newest commit that may go out, and the last that did. */
  #due = '';
  #pushed = '';

  constructor(site: Site, push: Push, branch: string | null) {
    this.#site = site;
    this.#push = push;
    this.#ref = refOf({ branch });
  }

  /** A failure stops no task. */
  async publish(commit: string, signal: AbortSignal): Promise<void> {
    this.#due = commit;
    this.#warn(await this.#pushDue(signal));
  }

  /** Pushes what this run or an earlier one has yet to. A run whose commits never went out has failed. */
  async finish(ending: Stop, { green, red }: Pick<Upkeep, 'green' | 'red'>): Promise<Stop> {
    const { git, places, setup } = this.#site;
    const isSuccess = exitCodeOf(ending) === 0;
    if ((setup.signal.aborted && !isSuccess) || (red && !green)) return ending;
    const tip = await git.run(['rev-parse', this.#ref]);
    const lastTask = await git.run(['rev-list', '-1', ...OF_TASKS, green ?? tip, '--']);
    const verified = green ?? lastTask;
    this.#due = verified && !(await hasOtherWork(git, `${verified}..${tip}`, places)) ? tip : lastTask;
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
    if (text) warn(this.#site.run, text);
  }
}
