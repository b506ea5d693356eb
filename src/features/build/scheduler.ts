import { PARKED } from '../../git/refs.ts';
import type { SavedWork } from '../../journal/checkpoint.ts';
import { note } from '../../kernel/events.ts';
import type { Step, Workflow } from '../../kernel/ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, type Stop } from '../../kernel/stop.ts';
import type { Work } from '../../plan/groups.ts';
import { longestChainFirst } from '../../plan/order.ts';
import { matchSavedWork } from '../../workspace/match-saved-work.ts';
import { saveWork } from '../../workspace/saved-work.ts';
import { isRepair } from '../exam/repairs.ts';
import { Attempt, parkWork } from './attempt.ts';
import type { Backlog } from './backlog.ts';
import { BranchHealth, FIX_CHECKS_TITLE } from './branch-health.ts';
import { attemptsUsedUp, nothingLeft, stillRed, tooManyParked } from './endings.ts';
import { parkIfUnrunnable } from './obstacles.ts';
import type { BuildPorts, Worker } from './ports.ts';

const MOST_PARKED_IN_A_ROW = 3;
const CHECKING_BRANCH = Symbol('checking the branch');
const EXAMINING = Symbol('examining a spec');

/** The build's workflow. It decides which task each worker builds next, and when the branch itself is checked. */
export class Scheduler {
  readonly health: BranchHealth;
  readonly #backlog: Backlog;
  readonly #ports: BuildPorts;
  readonly #workers: Worker[] = [];
  /** What each busy worker is doing. */
  readonly #busy = new Map<Worker, string | typeof CHECKING_BRANCH | typeof EXAMINING>();
  #waiting: (() => void)[] = [];
  readonly #waitingToJoin: ((isNeeded: boolean) => void)[] = [];
  /** This includes the workers whose worktrees are still being set up. */
  #workerCount = 1;

  constructor(ports: BuildPorts) {
    this.#backlog = ports.backlog;
    this.#ports = ports;
    this.health = new BranchHealth(ports);
  }

  workflowFor(worker: Worker): Workflow {
    this.#workers.push(worker);
    return { next: (signal) => this.#next(worker, signal).finally(() => this.wakeIdle()) };
  }

  /** Resolves to true once more tasks are open than there are workers, or to false if the run begins to end first. */
  needsAnotherWorker(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#waitingToJoin.push(resolve);
      this.#admitWorkers();
    });
  }

  /** A worker's loop has ended, so its task is free for another. */
  async retire(worker: Worker): Promise<void> {
    for (const answer of this.#waitingToJoin.splice(0)) answer(false);
    try {
      await saveWork(worker.workspace, this.#ports.checkpoint);
    } finally {
      this.#busy.delete(worker);
      this.#releaseFiles(worker);
      this.wakeIdle();
    }
  }

  /** Whether an attempt at this task has begun and not ended. */
  isInProgress(taskId: string): boolean {
    const builds = this.#workers.flatMap(({ workspace }) => workspace.checkpoint.data.inFlight?.build ?? []);
    return builds.some((build) => (build.group ?? [build.taskId]).includes(taskId));
  }

  /** How the run ends, given how the last of its loops did. */
  async conclude(last: Stop, signal: AbortSignal): Promise<Stop> {
    const { health } = this;
    if (last !== OUT_OF_ATTEMPTS) return health.unreviewed ?? last;
    const [first] = this.#workers;
    if (first) await this.#wrapUp(first, signal);
    const { underway, shelved } = this.#ports.checkpoint.data;
    const tried = [underway, ...shelved].flatMap((record) => (record?.lastFailure ? record.taskId : []));
    const failing = this.#backlog
      .open()
      .filter(({ id, title }) => tried.includes(id) || title === FIX_CHECKS_TITLE)
      .map(({ id }) => id);
    return signal.aborted ? INTERRUPTED : (health.unreviewed ?? attemptsUsedUp(this.#backlog, failing));
  }

  async #next(worker: Worker, signal: AbortSignal): Promise<Step | Stop> {
    while (!signal.aborted) {
      await this.#backlog.syncOrEnd();
      await matchSavedWork(worker.workspace, this.#ports.checkpoint, this.#backlog.plan);
      await this.#removeOtherWork(worker);
      this.#busy.delete(worker);
      if (!worker.workspace.checkpoint.data.underway) this.#releaseFiles(worker);
      if (this.#ports.hooks.ending) return this.#ports.hooks.ending;
      if (this.health.parkedInARow >= MOST_PARKED_IN_A_ROW) return tooManyParked(MOST_PARKED_IN_A_ROW);
      const spec = this.#mayExamine(worker) ? this.#ports.evidence.takeSpec() : null;
      if (spec !== null) {
        const ending = await this.#examine(spec, worker, signal);
        if (ending) return ending;
        continue;
      }
      const mayJoinIn = this.health.baseline === 'green' && !this.#isBranchBeingChecked;
      const task = this.#busy.size === 0 ? await this.#nextAlone(worker, signal) : mayJoinIn && this.#pick(worker);
      if (!task) {
        this.#releaseFiles(worker);
        await new Promise<void>((wake) => this.#waiting.push(wake));
      }
      const step = task && ('kind' in task ? task : await this.#attempt(task, worker, signal));
      if (step) return step;
    }
    return INTERRUPTED;
  }

  /** Other workers may be waiting for the files in which this one's task met a conflict. */
  #releaseFiles({ workspace }: Worker): void {
    this.#ports.branch.queue.reservations.release(workspace);
  }

  get #isBranchBeingChecked(): boolean {
    return [...this.#busy.values()].includes(CHECKING_BRANCH);
  }

  /** An exam needs the worker's worktree, and waits until the branch has been checked if any task would have it checked. */
  #mayExamine(worker: Worker): boolean {
    const { baseline } = this.health;
    if (worker.workspace.checkpoint.data.underway || this.#isBranchBeingChecked) return false;
    return baseline === 'green' || (baseline === 'unknown' && !this.#pick(worker));
  }

  async #examine(spec: string, worker: Worker, signal: AbortSignal): Promise<Stop | undefined> {
    const { evidence, publisher } = this.#ports;
    this.#busy.set(worker, EXAMINING);
    this.#admitWorkers();
    this.wakeIdle();
    const { commit, stop } = await evidence.examine(spec, worker, signal);
    if (commit && this.health.baseline === 'green') {
      this.health.lastGreenCommit = commit;
      await publisher?.publish(commit, signal);
    }
    return stop;
  }

  /** Whatever adds a task comes before the last run of the scenarios, which has to be on the final code. */
  async #wrapUp(worker: Worker, signal: AbortSignal, hasNewTask = () => false): Promise<void> {
    await this.health.wrapUp(worker, signal);
    if (!this.health.red && !worker.workspace.checkpoint.hasPartialWork && !hasNewTask())
      await this.#ports.evidence.runAllAgain(worker, signal);
  }

  /** No other worker is busy, so this one may check the branch or end the run. */
  async #nextAlone(worker: Worker, signal: AbortSignal): Promise<Work | Stop> {
    const { health } = this;
    this.#busy.set(worker, CHECKING_BRANCH);
    // Wrapping up and checking the branch can each add a task, so the choice is made again after them.
    if (!this.#pick(worker)) await this.#wrapUp(worker, signal, () => this.#pick(worker) !== undefined);
    const isUnchecked = health.baseline === 'unknown' || health.baseline === 'suspect';
    if (isUnchecked && !worker.workspace.checkpoint.hasPartialWork && this.#pick(worker))
      await health.checkBaseline(worker, signal);
    if (health.red && health.fixChecksTask?.state === 'blocked') return stillRed(health.fixChecksTask.id, health.red);
    return this.#pick(worker) ?? nothingLeft(this.#backlog);
  }

  #pick(worker: Worker): Work | undefined {
    const taken = new Set(this.#busy.values());
    const ready = this.#backlog.ready();
    // One repair may remove the cause of the next, so they are not built side by side.
    const isRepairing = ready.some((task) => taken.has(task.id) && isRepair(task));
    const free = ready.filter((task) => !taken.has(task.id) && !(isRepairing && isRepair(task)));
    const ordered = this.#workerCount > 1 ? longestChainFirst(this.#backlog.plan, free) : free;
    const underwayId = worker.workspace.checkpoint.data.underway?.taskId;
    const canGoOn = !this.health.red || worker.workspace.checkpoint.hasPartialWork;
    return pickFrom(ordered, canGoOn ? underwayId : undefined, this.#ports.checkpoint.data.shelved);
  }

  /** `null` for a repair that is no longer needed, and for a task whose check cannot run. */
  async #attempt(task: Work, worker: Worker, signal: AbortSignal): Promise<Step | null> {
    const ports = this.#ports;
    this.#busy.set(worker, task.id);
    this.#admitWorkers();
    if (await parkIfUnrunnable(task, worker.workspace, ports)) return null;
    const isNewRepair =
      isRepair(task) && !worker.workspace.checkpoint.data.underway && !ports.checkpoint.savedWorkOf(task.id);
    const red = isNewRepair ? await ports.evidence.failureOf(task, worker, signal) : null;
    if (isNewRepair && !red) return null;
    const toFix = task.title === FIX_CHECKS_TITLE || ports.isFix ? this.health.red : red;
    this.#backlog.groups.begin(task);
    return new Attempt(task, { worker, signal, ports, health: this.health, toFix });
  }

  #admitWorkers(): void {
    if (this.#waitingToJoin.length === 0) return;
    const jobs = this.#backlog.open().length + [...this.#busy.values()].filter((job) => job === EXAMINING).length;
    const admitted = this.#waitingToJoin.splice(0, Math.max(0, jobs - this.#workerCount));
    this.#workerCount += admitted.length;
    for (const answer of admitted) answer(true);
  }

  /** Partial work on a task that this run will not build next must not land with another, or be checked as the branch. */
  async #removeOtherWork(worker: Worker): Promise<void> {
    const taskId = worker.workspace.checkpoint.data.underway?.taskId;
    if (!taskId) return;
    const isReady = this.#backlog.ready().some(({ id }) => id === taskId);
    if (isReady && this.health.baseline !== 'suspect') return;
    // The last run died after the agent had given up on the task, and before it had parked the work.
    if (this.#backlog.plan.tasks.some(({ id, state }) => id === taskId && state === 'blocked')) {
      await parkWork(taskId, worker.workspace, this.#ports);
      return;
    }
    await saveWork(worker.workspace, this.#ports.checkpoint);
    const ref = this.#ports.checkpoint.savedWorkOf(taskId)?.ref;
    if (!ref) return;
    const why = isReady ? 'waits while the branch is checked' : 'is not for this run to build';
    const text = `${taskId} ${why}, so its partial work left the tree. To get it back: git cherry-pick -n ${ref}`;
    note(worker.workspace.journal, text);
  }

  /** Has idle workers look at the plan again. */
  wakeIdle(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}

/**
 * The task that the worker has begun comes first, then the task that fixes red checks, then one that an earlier run began
 * and did not park, then the given order.
 */
export function pickFrom(
  ready: readonly Work[],
  underwayId: string | undefined,
  saved: readonly SavedWork[],
): Work | undefined {
  const begun = new Set(saved.flatMap(({ taskId, ref }) => (ref?.startsWith(PARKED) ? [] : taskId)));
  return (
    ready.find(({ id }) => id === underwayId) ??
    ready.find(({ title }) => title === FIX_CHECKS_TITLE) ??
    ready.find(({ id }) => begun.has(id)) ??
    ready[0]
  );
}
