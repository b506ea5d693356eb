// Invariant: a worker's worktree holds nothing of the user's. Its HEAD is detached, so its work can be moved from one
// commit to another, and the checkpoint always names the commit that the work is on.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { nameFor, repositoryOf } from '../config/project.ts';
import { isWithin } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { gitFailed } from '../git/git.ts';
import { applyKeptWork } from '../git/patches.ts';
import { restoreFiles, unstage } from '../git/staging.ts';
import { detachAt, resetTo } from '../git/worktrees.ts';
import { warn } from '../kernel/events.ts';
import type { Failure } from '../kernel/ports.ts';
import { duplicate, statOf } from '../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';
import { Checkout } from './checkout.ts';
import { createWorktree, prepareWorktree } from './create-worktree.ts';
import { checkoutPaths, originalOf } from './paths.ts';
import { gitFor } from './workspace.ts';

/** Makes a worker's worktree, or reuses the one of an earlier run with its dependencies, and brings it to `commit`. */
export async function openWorktree(main: Checkout, worker: number, commit: string): Promise<Worktree> {
  const name = nameFor(main.git.top, repositoryOf(main.setup).stateDir);
  const worktree = new Worktree(
    main,
    await createWorktree(main, join(name, `worker-${worker}`), { commit }),
    worker,
    commit,
  );
  const { checkpoint, userFiles } = worktree;
  await resetTo(worktree.git, commit);
  checkpoint.endAttempt(null);
  await prepareWorktree(main, worktree, { isConfined: true });
  const status = await worktree.readStatus();
  if (worktree.noteCheckOutput(status).length > 0) await worktree.moveWorkToRef('set-up');
  userFiles.copyAside(status, new Set());
  main.checkpoint.setWorkers([...main.checkpoint.data.workers, worktree.git.top]);
  return worktree;
}

export class Worktree extends Checkout {
  /** The specs, the prompts and the config. */
  readonly #usersPaths: readonly string[];

  constructor(main: Checkout, top: string, worker: number, base: string) {
    const { run, stashes, landed } = main;
    const options = main.optionsForWorktree(top, worker);
    const setup = { ...main.setup, ...options.worktree?.project };
    const originals = join(main.paths.originals, `worker-${worker}`);
    const paths = { ...checkoutPaths(setup, run.folder), plan: main.paths.plan, protected: [], originals };
    super(run, { ...options, git: gitFor(run, setup), paths, anchor: { base, branch: null }, stashes, landed });
    this.#usersPaths = main.paths.protected;
  }

  /** Here a change to the specs, prompts or config can only be the agent's, so it is undone. */
  override async reclaim(): Promise<Failure | null> {
    const { git } = this;
    const failure = await super.reclaim();
    const stray = this.work.filter(({ path }) => isWithin(path, this.#usersPaths));
    if (stray.length === 0) return failure;

    const paths = stray.map(({ path }) => path);
    for (const path of paths.filter((one) => statOf(join(git.top, one)))) {
      duplicate(join(git.top, path), originalOf(this.paths, path));
      rmSync(join(git.top, path));
    }
    await unstage(git, paths);
    await restoreFiles(
      git,
      stray.filter(({ status }) => status !== 'added').map(({ path }) => path),
    );
    warn(
      this.journal,
      `Undid an agent's change to ${listed(paths)}, which only you may change. Its text is under ${this.paths.originals}`,
    );
    return (await super.reclaim()) ?? failure;
  }

  /**
   * Moves the work onto another commit, and returns the files that conflict. With `undo`, a conflict leaves the work on
   * its old base. With `mark` it is left on the new one, with conflict markers. The plan file keeps its text.
   */
  async moveTo(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]> {
    if (commit === this.base) return [];
    const planFile = join(this.git.top, this.paths.plan);
    const plan = readIfPresent(planFile);
    // Every landing changes the plan, and git would not check out over an edited one.
    rmSync(planFile, { force: true });
    const isCarried = await this.#moveHead(commit, async () => (await detachAt(this.git, commit)) === null);
    const conflicts = isCarried ? [] : await this.#merge(commit, onConflict);
    if (plan !== null) writeWhole(planFile, plan);
    if (!isCarried) await this.reclaim();
    return conflicts;
  }

  /** git cannot carry the work along when the other commit changes one of its files, so it is taken out and applied again. */
  async #merge(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]> {
    const from = this.base;
    const ref = await this.moveWorkToRef('moving');
    const replayOn = async (target: string) => {
      await this.#moveHead(target, () => resetTo(this.git, target).then(() => true));
      const conflicts = ref ? await applyKeptWork(this.git, ref, this.paths.guide) : [];
      if (conflicts === null) throw gitFailed('cherry-pick', `the work kept at ${ref} does not apply`);
      return conflicts;
    };
    const conflicts = await replayOn(commit);
    const isUndone = conflicts.length > 0 && onConflict === 'undo';
    const marked = isUndone && (await this.moveWorkToRef('moving'));
    if (marked) await this.dropRef(marked, []);
    const left = isUndone ? await replayOn(from) : conflicts;
    if (ref) await this.dropRef(ref, left);
    return conflicts;
  }

  /** A run that is killed during the move leaves HEAD at either commit, so until it is over the checkpoint names HEAD. */
  async #moveHead(commit: string, move: () => Promise<boolean>): Promise<boolean> {
    this.checkpoint.setAttemptBase('HEAD');
    const hasMoved = await move();
    if (hasMoved) this.setBase(commit);
    this.checkpoint.setAttemptBase(this.base);
    return hasMoved;
  }
}
