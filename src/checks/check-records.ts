// What earlier commands have learned about a project's checks. It is only a cache: without it, checks run more often.

import { hash } from 'node:crypto';
import { join } from 'node:path';
import { bestEffort } from '../errors.ts';
import { readStored, writeWhole } from '../system/files.ts';

const VERSION = 1;
const HOUR_MS = 3_600_000;
/** A result may also depend on what vralphy cannot see, such as a database or the date. */
const PASS_LASTS_MS = 24 * HOUR_MS;
/** The user may have fixed the suite since, and finding out again costs no engine call. */
const TRAIT_LASTS_MS = 14 * 24 * HOUR_MS;
const MOST_PASSES = 100;
const MOST_TREES_TO_COMPARE = 3;

export interface Measured {
  durationMs: number;
  tests: number | null;
}

export interface Pass extends Measured {
  /** A digest of the command, and of all that decides its result apart from the tree. */
  conditions: string;
  tree: string;
}

/** `collides`: it fails while another check runs. `fixed-port`: it fails if it is given a worker's `PORT`. */
export type Trait = 'collides' | 'fixed-port';

/** A command may hold a secret, so only digests are stored. Times are in epoch milliseconds. */
interface Stored {
  v: number;
  /** Newest first. */
  passes: (Pass & { at: number })[];
  durations: Record<string, number>;
  /** When each was learned. */
  traits: Record<string, number>;
}

export class CheckRecords {
  readonly #file: string;
  readonly #now: () => number;
  #loaded: Stored | undefined;

  constructor(stateDir: string, now: () => number = Date.now) {
    this.#file = join(stateDir, 'checks.json');
    this.#now = now;
  }

  /** The newest first. */
  passesUnder(conditions: string): Pass[] {
    return this.#stored.passes
      .filter((pass) => pass.conditions === conditions && this.#isWithin(pass.at, PASS_LASTS_MS))
      .slice(0, MOST_TREES_TO_COMPARE);
  }

  durationOf(command: string): number | undefined {
    return this.#stored.durations[keyOf(command)];
  }

  has(trait: Trait, command: string): boolean {
    return this.#isWithin(this.#stored.traits[keyOf(trait, command)] ?? 0, TRAIT_LASTS_MS);
  }

  /** `durations` are by command. */
  add(passes: readonly Pass[], durations: ReadonlyMap<string, number>): void {
    if (passes.length + durations.size === 0) return;
    const stored = this.#stored;
    stored.passes = [...passes.map((pass) => ({ ...pass, at: this.#now() })), ...stored.passes].slice(0, MOST_PASSES);
    for (const [command, ms] of durations) stored.durations[keyOf(command)] = ms;
    this.#save();
  }

  /** A check that has now failed under these conditions may no longer pass on the trees that it passed on. */
  dropPasses(conditions: string): void {
    const stored = this.#stored;
    if (!stored.passes.some((pass) => pass.conditions === conditions)) return;
    stored.passes = stored.passes.filter((pass) => pass.conditions !== conditions);
    this.#save();
  }

  learn(trait: Trait, command: string): void {
    this.#stored.traits[keyOf(trait, command)] = this.#now();
    this.#save();
  }

  forget(trait: Trait, command: string): void {
    delete this.#stored.traits[keyOf(trait, command)];
    this.#save();
  }

  get #stored(): Stored {
    if (this.#loaded) return this.#loaded;
    const found = bestEffort(() => readStored<Stored>(this.#file));
    const isSound = found?.v === VERSION && Array.isArray(found.passes) && found.durations && found.traits;
    return (this.#loaded = isSound ? found : { v: VERSION, passes: [], durations: {}, traits: {} });
  }

  #isWithin(at: number, lastsMs: number): boolean {
    const age = this.#now() - at;
    return age >= 0 && age < lastsMs;
  }

  #save(): void {
    bestEffort(() => writeWhole(this.#file, JSON.stringify(this.#loaded)));
  }
}

function keyOf(...parts: string[]): string {
  return hash('sha1', parts.join('\0'));
}
