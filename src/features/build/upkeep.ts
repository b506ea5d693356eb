import { listed } from '../../formats/wording.ts';
import { note } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { Workspace } from '../../kernel/workspace.ts';
import { isNamed } from '../../plan/order.ts';
import type { NamedTask } from '../../plan/parse.ts';
import type { BuildPorts, Station } from './ports.ts';
import { hasPartialWork } from './saved-work.ts';

export const MEND_TITLE = 'Make the failing checks pass';
const MEND_NOTE = 'The checks were red on the last commit. Mend the cause, not the checks.';

/** What a build does between tasks, while no station is at work: it sees that the branch is green, and has it reviewed. */
export class Upkeep {
  readonly #ports: BuildPorts;
  readonly #startedFrom: string;
  /** Landed tasks that a final review has yet to read; `null` once it has. */
  #toReview: NamedTask[] | null = [];
  #hasSkippedChecks = false;
  /** Once between landings, or a hook that commits before each attempt would excuse them all. */
  #mayDoubt = false;
  /** The commit on which the checks last passed. */
  green: string | null = null;
  /** `doubtful`: a check has failed on top of commits that the user made during the run. */
  baseline: 'unknown' | 'doubtful' | 'green' | Failure = 'unknown';
  /** What kept the final review from being made. */
  unreviewed: Stop | null = null;
  /** Tasks parked for failure since one last landed. */
  parkedInARow = 0;

  constructor(ports: BuildPorts, startedFrom: string) {
    this.#ports = ports;
    this.#startedFrom = startedFrom;
  }

  get red(): Failure | null {
    return typeof this.baseline === 'string' ? null : this.baseline;
  }

  get mendTask(): NamedTask | undefined {
    return this.#ports.backlog.plan.tasks
      .filter(isNamed)
      .find(({ title, state }) => title === MEND_TITLE && state !== 'done');
  }

  landed(task: NamedTask, commit: string, hasSkippedChecks: boolean): void {
    this.green = commit;
    this.#mayDoubt = true;
    this.baseline = 'green';
    this.parkedInARow = 0;
    this.#hasSkippedChecks = hasSkippedChecks;
    this.#toReview?.push(task);
  }

  /** Whether a check that failed in this workspace may be the user's doing. If so, the branch is to be checked next. */
  async doubtBranch(workspace: Workspace): Promise<boolean> {
    const isInDoubt = this.#mayDoubt && this.green !== null && (await workspace.hasUsersCommitsSince(this.green));
    if (isInDoubt) this.baseline = 'doubtful';
    return isInDoubt;
  }

  /** If the last good commit is red, mending it becomes the first task. */
  async checkBaseline({ route, workspace, verifier }: Station, signal: AbortSignal): Promise<void> {
    const { backlog } = this.#ports;
    // This also takes in the user's newest commit, which may be the mend.
    if (this.baseline === 'doubtful') await this.#ports.commitPlan('chore: update the plan');
    await route.catchUp();
    const red = await workspace.inspect((tree) => verifier.baseline(tree, signal));
    if (signal.aborted) return;
    this.#mayDoubt = !red && this.baseline !== 'doubtful';
    this.baseline = red ?? 'green';
    this.#hasSkippedChecks = false;
    backlog.sync();
    const mend = this.mendTask;
    if (red) return backlog.widenTo(mend?.id ?? backlog.add({ title: MEND_TITLE, notes: [MEND_NOTE] }, 'first'));
    this.green = workspace.base;
    await this.#ports.commitAcceptedFailures();
    if (!mend) return;
    backlog.remove(mend.id);
    await this.#ports.commitPlan(`chore: drop ${mend.id}, as the checks pass`);
  }

  /** The full run of checks that were skipped, and the final review. Either may add tasks. */
  async wrapUp(station: Station, signal: AbortSignal): Promise<void> {
    const { backlog, journal } = this.#ports;
    if (hasPartialWork(station)) return;
    if (this.#hasSkippedChecks) await this.checkBaseline(station, signal);
    const landed = this.#toReview ?? [];
    this.#toReview = null;
    if (landed.length === 0) return;
    await station.route.catchUp();
    const found = await station.reviewer.reviewRun(this.#startedFrom, landed, signal);
    if (!Array.isArray(found)) this.unreviewed = found;
    if (!Array.isArray(found) || found.length === 0) return;
    backlog.sync();
    const ids = found.map(({ title, note }) => backlog.add({ title, notes: note ? [note] : [] }, 'last'));
    await this.#ports.commitPlan('chore: add what the final review found');
    note(journal, `The final review added ${listed(ids)}.`);
  }
}
