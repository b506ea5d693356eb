// Work that has lost a race for some files reserves them until its agent has resolved the conflict. Other work on those
// files waits meanwhile, so that no agent is paid to resolve a conflict with something that is about to change again.
//
// Invariant: work waits only for reservations older than its own, and holds no place in the queue while it does. So no
// two can wait for each other.

interface Reservation {
  name: string;
  files: Set<string>;
  released: AbortController;
}

/** An `owner` is the place in which the work is done. */
export class Reservations {
  /** Oldest first. */
  readonly #byOwner = new Map<object, Reservation>();

  get isEmpty(): boolean {
    return this.#byOwner.size === 0;
  }

  reserve(owner: object, name: string, files: readonly string[]): void {
    const reservation = this.#byOwner.get(owner) ?? { name, files: new Set(), released: new AbortController() };
    for (const path of files) reservation.files.add(path);
    this.#byOwner.set(owner, reservation);
  }

  release(owner: object): void {
    const reservation = this.#byOwner.get(owner);
    this.#byOwner.delete(owner);
    reservation?.released.abort();
  }

  /** The older reservations that hold any of these files, or any that the owner has reserved. */
  blocking(owner: object, files: readonly string[] = []): Reservation[] {
    const wanted = [...files, ...(this.#byOwner.get(owner)?.files ?? [])];
    const owners = [...this.#byOwner.keys()];
    const older = [...this.#byOwner.values()].slice(0, owners.includes(owner) ? owners.indexOf(owner) : undefined);
    return older.filter((other) => wanted.some((path) => other.files.has(path)));
  }
}
