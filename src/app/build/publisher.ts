import { LAYOUT } from '../../documents/layout.ts';
import type { Checkout } from '../../git/checkout.ts';
import { hasOtherWork } from '../../git/history.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { Site } from '../run/site.ts';
import type { Job } from './job.ts';

/** What follows a green commit: the list of accepted failures shrinks, lessons are kept, and the branch is pushed. */
export class Publisher {
  readonly #site: Site;
  readonly #job: Job;
  readonly #branch: Pick<Checkout, 'commitRecord'>;
  /** The newest commit that has passed the checks. */
  #green: string | null = null;
  /** Whether the remote has every commit. Pushes wait for each other through it. */
  #isPushed = Promise.resolve(false);

  constructor(site: Site, job: Job, branch: Pick<Checkout, 'commitRecord'>) {
    this.#site = site;
    this.#job = job;
    this.#branch = branch;
  }

  async commitRecord(path: string, subject: string): Promise<void> {
    await this.#branch.commitRecord(path, subject);
    this.#isPushed = this.#isPushed.then(() => false);
  }

  async afterGreen(what: 'landing' | 'baseline', commit: string, signal: AbortSignal): Promise<void> {
    const { run, places, userFiles } = this.#site;
    const { accepted } = this.#job.checking;
    this.#green = commit;
    if (accepted.save()) {
      const path = places.prefix + LAYOUT.acceptedFailures;
      userFiles.trust(path);
      await this.commitRecord(path, 'chore: update the accepted failures');
      run.record({ type: 'accepted-failures', names: accepted.names });
    }
    if (what !== 'landing') return;
    await this.commitLessons();
    this.#isPushed = this.#isPushed.then(() => this.#pushOrWarn(signal));
    await this.#isPushed;
  }

  /** Only between tasks, so that the file is never taken for a task's work. */
  async commitLessons(): Promise<void> {
    const { run, places } = this.#site;
    if (run.lessons.file())
      await this.commitRecord(places.prefix + LAYOUT.memories, 'chore: keep what the agents learned');
  }

  /** Pushes what this run or an earlier one has yet to. A run whose commits never went out has not done what was asked. */
  async finish(ending: Stop): Promise<Stop> {
    const { git, places, setup } = this.#site;
    const { signal } = setup;
    if (!this.#job.push || (await this.#isPushed)) return ending;
    // A run that is cut short keeps its branch here if that was red from the start, or has commits that no check passed.
    const isVerified = this.#green !== null && !(await hasOtherWork(git, `${this.#green}..HEAD`, places));
    if (!isVerified && ending.reason !== 'finished') return ending;
    if (exitCodeOf(ending) !== 0) {
      if (!signal.aborted) await this.#pushOrWarn(signal);
      return ending;
    }
    const problem = await this.#job.push(signal);
    if (!problem) return ending;
    return stop('push-failed', `${ending.message} ${problem}`, 'The commits are safe here. Push them with git push.');
  }

  async #pushOrWarn(signal: AbortSignal): Promise<boolean> {
    const text = await this.#job.push?.(signal);
    if (text) this.#site.run.record({ type: 'notice', level: 'warning', text });
    return !text;
  }
}
