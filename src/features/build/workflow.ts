import { note } from '../../kernel/events.ts';
import type { Step, Workflow } from '../../kernel/ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, type Stop } from '../../kernel/stop.ts';
import { longestChainFirst } from '../../plan/order.ts';
import type { NamedTask } from '../../plan/parse.ts';
import { Attempt } from './attempt.ts';
import type { Backlog } from './backlog.ts';
import { attemptsUsedUp, nothingLeft, stillRed, tooManyParked } from './endings.ts';
import type { BuildPorts, Station } from './ports.ts';
import { hasPartialWork, keepParkedWork, shelve } from './saved-work.ts';
import { MEND_TITLE, Upkeep } from './upkeep.ts';

const MOST_PARKED_IN_A_ROW = 3;
const UPKEEP = Symbol('upkeep');

/** Hands out the plan's tasks to one station or several, and keeps the branch green. */
export class Build {
  readonly upkeep: Upkeep;
  readonly #backlog: Backlog;
  readonly #ports: BuildPorts;
  readonly #stations: [Station, ...Station[]];
  /** What each busy station has in hand. */
  readonly #claims = new Map<Station, string | typeof UPKEEP>();
  #waiting: (() => void)[] = [];
  readonly #vacancies: ((isFilled: boolean) => void)[] = [];
  /** The stations, with those that are being opened. */
  #hands = 1;

  constructor(first: Station, ports: BuildPorts) {
    this.#backlog = ports.backlog;
    this.#ports = ports;
    this.#stations = [first];
    this.upkeep = new Upkeep(ports, first.workspace.base);
  }

  workflowAt(station: Station): Workflow {
    if (!this.#stations.includes(station)) this.#stations.push(station);
    return { next: (signal) => this.#next(station, signal).finally(() => this.wakeIdle()) };
  }

  /** Resolves to true once more tasks are open than there are stations, or to false if the run begins to end first. */
  needsAnotherStation(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#vacancies.push(resolve);
      this.#fillVacancies();
    });
  }

  /** A worker's loop has ended, so its task is free for another. */
  async retire(station: Station): Promise<void> {
    for (const answer of this.#vacancies.splice(0)) answer(false);
    try {
      await shelve(station, this.#ports.checkpoint);
    } finally {
      this.#claims.delete(station);
      this.wakeIdle();
    }
  }

  /** Whether an attempt at this task has begun and not ended. */
  isInHand(taskId: string): boolean {
    return this.#stations.some(({ checkpoint }) => checkpoint.data.inFlight?.build?.taskId === taskId);
  }

  /** How the run ends, given how the last of its loops did. */
  async conclude(last: Stop, signal: AbortSignal): Promise<Stop> {
    const { upkeep } = this;
    if (last !== OUT_OF_ATTEMPTS) return upkeep.unreviewed ?? last;
    await upkeep.wrapUp(this.#stations[0], signal);
    const { underway, shelved } = this.#ports.checkpoint.data;
    const tried = [underway, ...shelved].flatMap((record) => (record?.lastFailure ? record.taskId : []));
    const failing = this.#backlog
      .open()
      .filter(({ id, title }) => tried.includes(id) || title === MEND_TITLE)
      .map(({ id }) => id);
    return signal.aborted ? INTERRUPTED : (upkeep.unreviewed ?? attemptsUsedUp(this.#backlog, failing));
  }

  async #next(station: Station, signal: AbortSignal): Promise<Step | Stop> {
    while (!signal.aborted) {
      await this.#backlog.syncOrEnd();
      await this.#putAwayOtherWork(station);
      this.#claims.delete(station);
      if (this.upkeep.parkedInARow >= MOST_PARKED_IN_A_ROW) return tooManyParked(MOST_PARKED_IN_A_ROW);
      if (this.#claims.size === 0) return this.#nextAlone(station, signal);
      const mayJoinIn = this.upkeep.baseline === 'green' && ![...this.#claims.values()].includes(UPKEEP);
      const task = mayJoinIn ? this.#pick(station) : undefined;
      if (task) return this.#attempt(task, station, signal);
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    return INTERRUPTED;
  }

  async #nextAlone(station: Station, signal: AbortSignal): Promise<Step | Stop> {
    const { upkeep } = this;
    this.#claims.set(station, UPKEEP);
    if (!this.#pick(station)) await upkeep.wrapUp(station, signal);
    const isUnchecked = upkeep.baseline === 'unknown' || upkeep.baseline === 'doubtful';
    if (isUnchecked && !hasPartialWork(station) && this.#pick(station)) await upkeep.checkBaseline(station, signal);
    if (upkeep.red && upkeep.mendTask?.state === 'blocked') return stillRed(upkeep.mendTask.id, upkeep.red);
    const task = this.#pick(station);
    return task ? this.#attempt(task, station, signal) : nothingLeft(this.#backlog);
  }

  #pick(station: Station): NamedTask | undefined {
    const taken = new Set(this.#claims.values());
    const free = this.#backlog.ready().filter(({ id }) => !taken.has(id));
    const ordered = this.#hands > 1 ? longestChainFirst(this.#backlog.plan, free) : free;
    const underwayId = station.checkpoint.data.underway?.taskId;
    return pickFrom(ordered, this.upkeep.red && !hasPartialWork(station) ? undefined : underwayId);
  }

  #attempt(task: NamedTask, station: Station, signal: AbortSignal): Step {
    this.#claims.set(station, task.id);
    this.#fillVacancies();
    return new Attempt(task, { station, signal, ports: this.#ports, upkeep: this.upkeep });
  }

  #fillVacancies(): void {
    if (this.#vacancies.length === 0) return;
    const filled = this.#vacancies.splice(0, Math.max(0, this.#backlog.open().length - this.#hands));
    this.#hands += filled.length;
    for (const answer of filled) answer(true);
  }

  /** Partial work on a task that this run will not take up next must not land with another, or be checked as the branch. */
  async #putAwayOtherWork(station: Station): Promise<void> {
    const taskId = station.checkpoint.data.underway?.taskId;
    if (!taskId) return;
    const isReady = this.#backlog.ready().some(({ id }) => id === taskId);
    if (isReady && this.upkeep.baseline !== 'doubtful') return;
    // A run that died between an agent's giving up and the parking left the parking to this one.
    if (this.#backlog.plan.tasks.some(({ id, state }) => id === taskId && state === 'blocked')) {
      await keepParkedWork(taskId, station, this.#ports);
      return station.checkpoint.save();
    }
    await shelve(station, this.#ports.checkpoint);
    const ref = this.#ports.checkpoint.data.shelved.find((one) => one.taskId === taskId)?.ref;
    if (!ref) return;
    const why = isReady ? 'waits while the branch is checked' : 'is not for this run to build';
    const text = `${taskId} ${why}, so its partial work left the tree. To get it back: git cherry-pick -n ${ref}`;
    note(station.journal, text);
  }

  /** Has idle stations look at the plan again. */
  wakeIdle(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}

/** The task in hand goes on first, then red checks are mended, then the given order holds. */
export function pickFrom(ready: readonly NamedTask[], underwayId: string | undefined): NamedTask | undefined {
  return ready.find(({ id }) => id === underwayId) ?? ready.find(({ title }) => title === MEND_TITLE) ?? ready[0];
}
