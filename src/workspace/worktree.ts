import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { gitFailed, NO_HOOKS, REFLOG_MARK } from '../git/git.ts';
import { applyKeptWork } from '../git/kept-work.ts';
import type { Failure } from '../kernel/ports.ts';
import { duplicate, statOf } from '../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';
import { Checkout, type CheckoutParts } from './checkout.ts';
import { originalOf } from './user-files.ts';

const CHECK_OUT = [...NO_HOOKS, 'checkout', '--quiet'];

/** A worker's detached worktree. Nothing in it is the user's, and its work can move from one base to another. */
export class Worktree extends Checkout {
  readonly #usersPaths: readonly string[];

  constructor(parts: CheckoutParts, base: string, usersPaths: readonly string[]) {
    super(parts, { base, branch: null });
    this.#usersPaths = usersPaths;
  }

  /** Here a change to the specs, prompts or config can only be the agent's, so it is undone. */
  override async reclaim(): Promise<Failure | null> {
    const { git, places } = this.parts;
    const failure = await super.reclaim();
    const stray = this.work.filter(({ path }) => isWithin(path, this.#usersPaths));
    if (stray.length === 0) return failure;
    const paths = stray.map(({ path }) => path);
    for (const path of paths.filter((one) => statOf(join(git.top, one)))) {
      duplicate(join(git.top, path), originalOf(places, path));
      rmSync(join(git.top, path));
    }
    await git.runOnPaths(['reset', '--quiet'], paths);
    const tracked = stray.filter(({ status }) => status !== 'added').map(({ path }) => path);
    await git.runOnPaths(CHECK_OUT, tracked);
    const text = `Undid an agent's change to ${listed(paths)}, which only you may change. Its text is under ${places.originals}`;
    this.warn(text);
    return (await super.reclaim()) ?? failure;
  }

  /** Takes a commit with the same tree as its base for its base. */
  async adoptBase(commit: string): Promise<void> {
    if (commit === this.base) return;
    await this.parts.git.run(['update-ref', '-m', `${REFLOG_MARK}: same tree`, '--no-deref', 'HEAD', commit]);
    this.#setBase(commit);
  }

  /**
   * Carries the work onto another commit, and returns the files that conflict. With `undo`, a conflict leaves the work
   * on its old base; with `mark`, on the new one, with markers. The plan file keeps its text.
   */
  async moveTo(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]> {
    if (commit === this.base) return [];
    const planFile = join(this.parts.git.top, this.parts.places.plan);
    const plan = readIfPresent(planFile);
    // Every landing changes the plan, and git would not check out over an edited one.
    rmSync(planFile, { force: true });
    const isCarried = (await this.parts.git.attempt([...CHECK_OUT, '--detach', commit])).exitCode === 0;
    if (isCarried) this.#setBase(commit);
    const conflicts = isCarried ? [] : await this.#merge(commit, onConflict);
    if (plan !== null) writeWhole(planFile, plan);
    if (!isCarried) await this.reclaim();
    return conflicts;
  }

  /** The slow way, for when both sides changed one file. */
  async #merge(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]> {
    const { git, places } = this.parts;
    const from = this.base;
    const ref = await this.discard('moving');
    const replayOn = async (target: string) => {
      await git.run([...CHECK_OUT, '--detach', '--force', target]);
      this.#setBase(target);
      const conflicts = ref ? await applyKeptWork(git, ref, places.guide) : [];
      if (conflicts === null) throw gitFailed('cherry-pick', `the work kept at ${ref} does not apply`);
      return conflicts;
    };
    const conflicts = await replayOn(commit);
    const isUndone = conflicts.length > 0 && onConflict === 'undo';
    const marked = isUndone && (await this.discard('moving'));
    if (marked) await this.dropRef(marked, []);
    const left = isUndone ? await replayOn(from) : conflicts;
    if (ref) await this.dropRef(ref, left);
    return conflicts;
  }

  #setBase(commit: string): void {
    const { checkpoint } = this.parts;
    this.base = commit;
    if (!checkpoint.data.inFlight?.build) return;
    checkpoint.data.inFlight.build.base = commit;
    checkpoint.save();
  }
}
