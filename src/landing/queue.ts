// The order in which changes land. Each is checked on top of all those ahead of it, as though they had landed, so the
// checks of several can run at the same time.
//
// Invariant: a change keeps its place only while every change ahead of it keeps the tree that it offered. When one
// drops out or changes, all those behind it lose their places and join again.

import { once } from 'node:events';
import type { Journal } from '../kernel/events.ts';
import { Reservations } from './reservations.ts';

class Place {
  readonly taskId: string;
  /** The place that this one is built on; `null` for the branch itself. */
  behind: Place | null;
  readonly lost = new AbortController();
  /** Makes a commit with the tree that it means to land; `null` if it left before it had one. */
  offered = deferred<(() => Promise<string>) | null>();
  readonly hasLanded = deferred<boolean>();

  constructor(taskId: string, behind: Place | null) {
    this.taskId = taskId;
    this.behind = behind;
  }
}

export class MergeQueue {
  readonly reservations = new Reservations();
  #places: Place[] = [];
  #waitingJobs: (() => Promise<void>)[] = [];
  #jobsDone: Promise<void> = Promise.resolve();

  async enter(taskId: string): Promise<Place> {
    const place = new Place(taskId, this.#places.at(-1) ?? null);
    this.#places.push(place);
    await this.#jobsDone;
    return place;
  }

  aheadOf(place: Place): string[] {
    return this.#places.slice(0, Math.max(0, this.#places.indexOf(place))).map(({ taskId }) => taskId);
  }

  /** The tree of this place is about to change, so nothing can stay built on it. */
  revise(place: Place): void {
    if (this.#places.includes(place)) this.#dropFrom(this.#places.indexOf(place) + 1);
    place.offered = deferred();
  }

  async leave(place: Place, hasLanded: boolean): Promise<void> {
    const index = this.#places.indexOf(place);
    if (hasLanded) {
      this.#places = this.#places.filter((other) => other !== place);
      place.behind = null;
      place.hasLanded.resolve(true);
    } else if (index >= 0) this.#dropFrom(index);
    await this.#runJobs();
  }

  /** Runs a job that moves the branch: now if the queue is empty, and otherwise as soon as it is. */
  async whenEmpty(job: () => Promise<void>): Promise<void> {
    this.#waitingJobs.push(job);
    await this.#runJobs();
  }

  #dropFrom(index: number): void {
    for (const place of this.#places.splice(index)) {
      place.lost.abort();
      place.offered.resolve(null);
      place.hasLanded.resolve(false);
    }
  }

  async #runJobs(): Promise<void> {
    if (this.#places.length > 0) return;
    const done = this.#waitingJobs.splice(0).reduce((earlier, job) => earlier.then(job), this.#jobsDone);
    // A failure is for this caller to report, and must not fail every later one.
    this.#jobsDone = done.catch(() => {});
    await done;
  }
}

/** One landing's use of the queue, over all its tries. */
export class Ticket {
  readonly taskId: string;
  readonly #queue: MergeQueue;
  readonly #journal: Journal;
  #place: Place | null = null;

  constructor(queue: MergeQueue, taskId: string, journal: Journal) {
    this.taskId = taskId;
    this.#queue = queue;
    this.#journal = journal;
  }

  /** The tasks that will land first, if all goes well. */
  get ahead(): string[] {
    return this.#place ? this.#queue.aheadOf(this.#place) : [];
  }

  /** Aborts when the place is lost. */
  get lost(): AbortSignal {
    return this.#place?.lost.signal ?? AbortSignal.abort();
  }

  /** Waits until no other work has reserved any of the files, or until the signal. It does not if it has a place. */
  async waitForFiles(owner: object, readFiles: () => Promise<string[]>, signal: AbortSignal): Promise<void> {
    const { reservations } = this.#queue;
    if (reservations.isEmpty || !this.lost.aborted) return;
    const files = await readFiles();
    for (;;) {
      const blocking = reservations.blocking(owner, files);
      const last = blocking.at(-1);
      if (!last || signal.aborted) return;
      this.#journal.record({ type: 'queued', taskId: this.taskId, ahead: blocking.map(({ name }) => name) });
      await once(AbortSignal.any([signal, last.released.signal]), 'abort');
    }
  }

  /** Keeps its place or takes a new one. Returns a commit of the work just ahead, or `null` if it is first in line. */
  async join(): Promise<string | null> {
    for (;;) {
      if (this.#place && !this.lost.aborted) this.#queue.revise(this.#place);
      else this.#place = await this.#queue.enter(this.taskId);
      const makeCommit = this.ahead.length > 0 ? await this.#place.behind?.offered.promise : null;
      if (!this.lost.aborted) return makeCommit?.() ?? null;
    }
  }

  /** Lets the next in line build on this work. The commit is made only if one asks for it. */
  offer(makeCommit: () => Promise<string>): void {
    let commit: Promise<string> | undefined;
    this.#place?.offered.resolve(() => (commit ??= makeCommit()));
  }

  /** Waits for all that is ahead. Returns whether that has landed, so that the work was checked on the right tree. */
  async waitForTurn(hasPassed: boolean): Promise<boolean> {
    const place = this.#place;
    if (!place || this.lost.aborted) return false;
    const { taskId, ahead } = this;
    if (ahead.length > 0) this.#journal.record({ type: 'queued', taskId, ahead });
    // Work that has failed leaves at once, so that those behind it need not wait.
    if (!hasPassed) await this.#queue.leave(place, false);
    const haveOthersLanded = (await place.behind?.hasLanded.promise) ?? true;
    return haveOthersLanded && !(hasPassed && this.lost.aborted);
  }

  async leave(hasLanded: boolean): Promise<void> {
    if (this.#place) await this.#queue.leave(this.#place, hasLanded);
  }
}

function deferred<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
