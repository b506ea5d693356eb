// Which checks are known to pass, so that they are not run again. A failure is never remembered.

import type { Check } from '../kernel/check.ts';
import { isBuild } from './check-list.ts';
import type { CheckRecords, Measured } from './check-records.ts';

/** What a folder knows of all that decides a check's result there. */
export interface PassConditions {
  /** A digest, for each check, of all that but the tree. `null` where that is not known. */
  digests(): Promise<((check: Check) => string) | null>;
  /** Whether two trees differ in nothing that the check reads. */
  isSameFor(check: Check, tree: string, other: string): Promise<boolean>;
}

/** Files that no git tree holds go by some other name. */
const TREE_ID = /^[0-9a-f]{40,}$/;

export class RememberedPasses {
  readonly #records: CheckRecords;
  readonly #conditions: PassConditions | null;
  #tree = '';
  /** The passes on that tree, by command. `isNew` is false for one that is in the records. */
  #passes = new Map<string, Measured & { check: Check; isNew: boolean }>();

  constructor(records: CheckRecords, conditions: PassConditions | null) {
    this.#records = records;
    this.#conditions = conditions;
  }

  /** The passes on the tree that was last turned to. */
  get all(): (Measured & { check: Check })[] {
    return [...this.#passes.values()];
  }

  /** Call this before these checks are judged on a tree. With `recalls`, the passes of earlier commands count too. */
  async turnTo(tree: string, checks: readonly Check[], { recalls = false } = {}): Promise<void> {
    if (tree !== this.#tree) this.#passes = new Map();
    this.#tree = tree;
    for (const check of recalls ? checks : []) {
      const pass = this.of(check) ? null : await this.recall(check, tree);
      if (pass) this.#passes.set(check.run, { ...pass, check, isNew: false });
    }
    // What a build wrote is gone by now, so it runs again if any check has to.
    if (checks.every((check) => this.of(check))) return;
    for (const { run } of checks) if (isBuild(run)) this.#passes.delete(run);
  }

  of({ run }: Check): Measured | undefined {
    return this.#passes.get(run);
  }

  add(check: Check, measured: Measured): void {
    this.#passes.set(check.run, { ...measured, check, isNew: true });
  }

  /** A pass of this or an earlier command that holds for the tree. */
  async recall(check: Check, tree: string): Promise<Measured | undefined> {
    if (tree === this.#tree && this.of(check)) return this.of(check);
    const digestOf = await this.#digests(tree);
    for (const pass of digestOf ? this.#records.passesUnder(digestOf(check)) : [])
      if (pass.tree === tree || (await this.#conditions?.isSameFor(check, tree, pass.tree))) return pass;
    return undefined;
  }

  /** The cause of a failure may lie outside the tree, so the next command does not trust this check's earlier passes. */
  async doubt(check: Check): Promise<void> {
    const digestOf = await this.#digests(this.#tree);
    if (digestOf) this.#records.dropPasses(digestOf(check));
  }

  /** Call this while the files are as they were checked. What it returns stores the new passes, with these durations. */
  async prepareToStore(): Promise<(durations: ReadonlyMap<string, number>) => void> {
    const tree = this.#tree;
    const fresh = [...this.#passes.values()].filter(({ isNew }) => isNew);
    const digestOf = fresh.length > 0 ? await this.#digests(tree) : null;
    const passes = fresh.flatMap(({ check, durationMs, tests }) =>
      digestOf ? { conditions: digestOf(check), tree, durationMs, tests } : [],
    );
    return (durations) => {
      for (const pass of fresh) pass.isNew = false;
      this.#records.add(passes, durations);
    };
  }

  async #digests(tree: string) {
    return TREE_ID.test(tree) ? this.#conditions?.digests() : null;
  }
}
