import { refuseMissingProgram } from '../../checks/missing-program.ts';
import { listed } from '../../formats/wording.ts';
import { note } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { isNamed } from '../../plan/order.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { BuildPorts, Worker } from './ports.ts';
import type { BuiltTask } from './review-brief.ts';

export const FIX_CHECKS_TITLE = 'Make the failing checks pass';
const FIX_CHECKS_NOTE = 'The checks were red on the last commit. Fix the cause, not the checks.';

/** Knows whether the branch is green. While no worker is busy it checks the branch, and at the end has it reviewed. */
export class BranchHealth {
  readonly #ports: BuildPorts;
  /** Landed tasks that a final review has yet to read; `null` once it has. */
  #toReview: BuiltTask[] | null = [];
  #hasSkippedChecks = false;
  /** The user's commits excuse one failure between landings. Otherwise a hook that commits each time would excuse them all. */
  #maySuspect = false;
  /** The commit on which the checks last passed. */
  lastGreenCommit: string | null = null;
  /** `suspect`: a check has failed on top of commits that the user made during the run. */
  baseline: 'unknown' | 'suspect' | 'green' | Failure = 'unknown';
  /** What kept the final review from being made. */
  unreviewed: Stop | null = null;
  /** Tasks parked for failure since one last landed. */
  parkedInARow = 0;

  constructor(ports: BuildPorts) {
    this.#ports = ports;
  }

  get red(): Failure | null {
    return typeof this.baseline === 'string' ? null : this.baseline;
  }

  get fixChecksTask(): NamedTask | undefined {
    return this.#ports.backlog.plan.tasks
      .filter(isNamed)
      .find(({ title, state }) => title === FIX_CHECKS_TITLE && state !== 'done');
  }

  recordLanding(task: BuiltTask, commit: string, hasSkippedChecks: boolean): void {
    this.lastGreenCommit = commit;
    this.#maySuspect = true;
    this.baseline = 'green';
    this.parkedInARow = 0;
    this.#hasSkippedChecks = hasSkippedChecks;
    this.#toReview?.push(task);
  }

  /** Whether a check that failed in this workspace may be the user's doing. If so, the branch is to be checked next. */
  async suspectUsersCommits(workspace: Checkout): Promise<boolean> {
    const isSuspect =
      this.#maySuspect && this.lastGreenCommit !== null && (await workspace.hasUsersCommitsSince(this.lastGreenCommit));
    if (isSuspect) this.baseline = 'suspect';
    return isSuspect;
  }

  /** If the last good commit is red, fixing it becomes the first task. */
  async checkBaseline(worker: Worker, signal: AbortSignal): Promise<void> {
    const { backlog } = this.#ports;
    // This also takes in the user's newest commit, which may be the fix.
    if (this.baseline === 'suspect') await this.#ports.records.commitPlan('chore: update the plan');
    await worker.catchUp();
    const red = await worker.checkBaseline(signal);
    if (signal.aborted) return;
    if (red && this.baseline === 'unknown') {
      const { root } = worker.workspace.setup;
      refuseMissingProgram(worker.verifier.failures, { root, tasks: backlog.open() });
    }
    this.#maySuspect = !red && this.baseline !== 'suspect';
    this.baseline = red ?? 'green';
    this.#hasSkippedChecks = false;
    backlog.sync();
    const fix = this.fixChecksTask;
    if (red && this.#ports.isFix) return;
    if (red)
      return backlog.widenTo(fix?.id ?? backlog.add({ title: FIX_CHECKS_TITLE, notes: [FIX_CHECKS_NOTE] }, 'first'));
    this.lastGreenCommit = worker.workspace.base;
    await this.#ports.records.commitAcceptedFailures();
    if (!fix) return;
    backlog.remove(fix.id);
    await this.#ports.records.commitPlan(`chore: drop ${fix.id}, as the checks pass`);
  }

  /** Runs the checks that the last task skipped, and the final review. Either may add tasks. */
  async wrapUp(worker: Worker, signal: AbortSignal): Promise<void> {
    const { backlog, journal } = this.#ports;
    if (worker.workspace.checkpoint.hasPartialWork) return;
    if (this.#hasSkippedChecks) await this.checkBaseline(worker, signal);
    const landed = this.#toReview ?? [];
    this.#toReview = null;
    if (landed.length === 0) return;
    await worker.catchUp();
    const found = await worker.reviewer.reviewRun(this.#ports.startedFrom, landed, signal);
    if (!Array.isArray(found)) this.unreviewed = found;
    if (!Array.isArray(found) || found.length === 0) return;
    backlog.sync();
    const ids = found.map(({ title, note }) => backlog.add({ title, notes: note ? [note] : [] }, 'last'));
    await this.#ports.records.commitPlan('chore: add what the final review found');
    note(journal, `The final review added ${listed(ids)}.`);
  }
}
