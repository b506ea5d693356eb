/** A change's place in the merge queue. */
export class Place {
  readonly taskId: string;
  /** The place that this one is built on; `null` for the branch itself. */
  behind: Place | null;
  readonly lost = new AbortController();
  /** A commit with the tree that it means to land, made when first asked for; `null` if it left before it had one. */
  candidate = deferred<(() => Promise<string>) | null>();
  readonly hasLanded = deferred<boolean>();

  constructor(taskId: string, behind: Place | null) {
    this.taskId = taskId;
    this.behind = behind;
  }
}

/**
 * The order in which changes land. Each is checked on top of all those ahead of it, as though they had landed, so the
 * checks of several run side by side. When one drops out, those behind it lose their places and queue again.
 */
export class MergeQueue {
  #places: Place[] = [];
  #chores: (() => Promise<void>)[] = [];
  #choresDone: Promise<void> = Promise.resolve();

  async enter(taskId: string): Promise<Place> {
    const place = new Place(taskId, this.#places.at(-1) ?? null);
    this.#places.push(place);
    await this.#choresDone;
    return place;
  }

  /** The tasks that will land first, if all goes well. */
  aheadOf(place: Place): string[] {
    return this.#places.slice(0, Math.max(0, this.#places.indexOf(place))).map(({ taskId }) => taskId);
  }

  /** Its tree is about to change, so nothing can stay built on it. */
  revise(place: Place): void {
    if (this.#places.includes(place)) this.#dropFrom(this.#places.indexOf(place) + 1);
    place.candidate = deferred();
  }

  async leave(place: Place, hasLanded: boolean): Promise<void> {
    const index = this.#places.indexOf(place);
    if (hasLanded) {
      this.#places = this.#places.filter((other) => other !== place);
      place.behind = null;
      place.hasLanded.resolve(true);
    } else if (index >= 0) this.#dropFrom(index);
    await this.#doChores();
  }

  /** Does something that moves the branch: now if no change is built on it, else once none is. */
  async whenEmpty(chore: () => Promise<void>): Promise<void> {
    this.#chores.push(chore);
    await this.#doChores();
  }

  #dropFrom(index: number): void {
    for (const place of this.#places.splice(index)) {
      place.lost.abort();
      place.candidate.resolve(null);
      place.hasLanded.resolve(false);
    }
  }

  async #doChores(): Promise<void> {
    if (this.#places.length > 0) return;
    const done = this.#chores.splice(0).reduce((earlier, chore) => earlier.then(chore), this.#choresDone);
    // A failure is for this caller to report, and must not fail every later one.
    this.#choresDone = done.catch(() => {});
    await done;
  }
}

function deferred<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
