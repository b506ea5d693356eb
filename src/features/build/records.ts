import type { AcceptedFailures } from '../../checks/accepted-failures.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { UsersBranch } from '../../landing/branch.ts';
import type { Run } from '../../run/run.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Backlog } from './backlog.ts';

/** Commits vralphy's own files. Each is committed by itself and between tasks, so that it is never taken for a task's work. */
export class Records {
  readonly #run: Run;
  readonly #checkout: Checkout;
  readonly #backlog: Backlog;
  readonly #accepted: AcceptedFailures;
  readonly #usersBranch: UsersBranch | null;

  constructor(
    run: Run,
    checkout: Checkout,
    backlog: Backlog,
    accepted: AcceptedFailures,
    usersBranch: UsersBranch | null,
  ) {
    this.#run = run;
    this.#checkout = checkout;
    this.#backlog = backlog;
    this.#accepted = accepted;
    this.#usersBranch = usersBranch;
  }

  commitPlan(subject: string): Promise<void> {
    return this.#commit(this.#checkout.paths.plan, subject);
  }

  /** The list can shrink each time that the checks pass on the last good commit. */
  async commitAcceptedFailures(): Promise<void> {
    // The file in the user's checkout describes their branch, which the run may have left.
    if (this.#usersBranch?.hasMovedAway || !this.#accepted.save()) return;
    const path = this.#checkout.paths.prefix + LAYOUT.acceptedFailures;
    this.#checkout.userFiles.trust(path);
    await this.#commit(path, 'chore: update the accepted failures');
    this.#run.record({ type: 'accepted-failures', names: this.#accepted.names });
  }

  /** `file` is from the project's folder. */
  commitExam(file: string, subject: string): Promise<void> {
    const path = this.#checkout.paths.prefix + file;
    if (!this.#usersBranch) this.#checkout.userFiles.trust(path);
    return this.#commit(path, subject);
  }

  async commitLessons(): Promise<void> {
    if (this.#run.setup.planSource.kind === 'fix') return;
    if (this.#run.lessons.save() && !this.#usersBranch?.hasMovedAway)
      await this.#commit(this.#checkout.paths.prefix + LAYOUT.memories, 'chore: keep what the agents learned');
  }

  async #commit(path: string, subject: string): Promise<void> {
    const checkout = this.#checkout;
    const branch = this.#usersBranch;
    if (!branch) {
      await checkout.committer.commitRecord(path, subject);
      return checkout.setBase(await checkout.git.head());
    }
    // Work in the queue is built on the branch as it is, so the commit waits until there is none.
    await branch.queue.whenEmpty(async () => {
      await this.#backlog.syncOrEnd();
      await branch.checkout.committer.commitRecord(path, subject);
      await branch.rereadTip();
    });
  }
}
