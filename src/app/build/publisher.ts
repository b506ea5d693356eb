import { LAYOUT } from '../../documents/layout.ts';
import type { AcceptedFailures } from '../../gates/accepted-failures.ts';
import type { Push } from '../../git/pusher.ts';
import { exitCodeOf, type Stop, stop } from '../../kernel/stop.ts';
import type { Site } from '../run/site.ts';

export type CommitRecord = (path: string, subject: string) => Promise<void>;

/** What follows a green commit: the list of accepted failures shrinks, lessons are kept, and the branch is pushed. */
export class Publisher {
  readonly #site: Site;
  readonly #accepted: AcceptedFailures;
  readonly #commitRecord: CommitRecord;
  readonly #push: Push | null;
  /** What went wrong with the last push. Pushes wait for each other through it. */
  #problem: Promise<string | null> = Promise.resolve('nothing has been pushed yet');

  constructor(site: Site, accepted: AcceptedFailures, commitRecord: CommitRecord, push: Push | null) {
    this.#site = site;
    this.#accepted = accepted;
    this.#commitRecord = commitRecord;
    this.#push = push;
  }

  async afterGreen(what: 'landing' | 'baseline', signal: AbortSignal): Promise<void> {
    const { run, places, userFiles } = this.#site;
    if (this.#accepted.save()) {
      const path = places.prefix + LAYOUT.acceptedFailures;
      userFiles.trust(path);
      await this.#commitRecord(path, 'chore: update the accepted failures');
      run.record({ type: 'accepted-failures', names: this.#accepted.names });
    }
    if (what === 'landing') await this.commitLessons();
    const push = this.#push;
    if (!push || what !== 'landing') return;
    this.#problem = this.#problem.then(() => push(signal));
    const text = await this.#problem;
    if (text) run.record({ type: 'notice', level: 'warning', text });
  }

  /** Only between tasks, so that the file is never taken for a task's work. */
  async commitLessons(): Promise<void> {
    const { run, places } = this.#site;
    if (!run.lessons.file()) return;
    await this.#commitRecord(places.prefix + LAYOUT.memories, 'chore: keep what the agents learned');
    this.#problem = this.#problem.then((problem) => problem ?? 'the lessons have not been pushed');
  }

  /** Pushes what this run or an earlier one failed to. A run whose commits never went out has not done what was asked. */
  async finish(ending: Stop): Promise<Stop> {
    if ((await this.#problem) === null || exitCodeOf(ending) !== 0) return ending;
    const problem = await this.#push?.(this.#site.setup.signal);
    if (!problem) return ending;
    return stop('push-failed', `${ending.message} ${problem}`, 'The commits are safe here. Push them with git push.');
  }
}
