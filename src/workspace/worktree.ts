// Invariant: a worker's worktree holds nothing of the user's. Its HEAD is detached, so its work can be moved from one
// commit to another, and the checkpoint always names the commit that the work is on.
//
// git cannot rewrite files in one step. So before it starts, the work is put under a ref and a note names that ref. After
// a kill, the files of a worktree with such a note are not trusted: they are made again from the ref. Where git is to
// rewrite none of the work's files, the note names the files that it will, and only those are made again.

import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { nameFor, repositoryOf } from '../config/project.ts';
import { isWithin } from '../formats/layout.ts';
import { listed } from '../formats/wording.ts';
import { plainFilesChanged, treesOf } from '../git/diffs.ts';
import { gitFailed } from '../git/git.ts';
import { recordModesAndCase } from '../git/modes-and-case.ts';
import { applyKeptWork } from '../git/patches.ts';
import { deleteRef } from '../git/refs.ts';
import { restoreFiles, restoreOrRemove, unstage } from '../git/staging.ts';
import { readStatus } from '../git/status.ts';
import { detachAt, includeAllFiles, removeLocks, resetTo } from '../git/worktrees.ts';
import { warn } from '../kernel/events.ts';
import type { Failure } from '../kernel/ports.ts';
import { duplicate, statOf } from '../system/file-contents.ts';
import { readIfPresent, readStored, writeWhole } from '../system/files.ts';
import { Checkout, type Merges } from './checkout.ts';
import { createWorktree } from './create-worktree.ts';
import { checkoutPaths, originalOf, worktreesHomePath } from './paths.ts';
import { prepareWorktree } from './set-up/install.ts';
import { portOfWorker } from './worker-port.ts';
import { gitFor } from './workspace.ts';

/** Makes a worker's worktree, or reuses the one of an earlier run with its dependencies, and brings it to `commit`. */
export async function openWorktree(main: Checkout, worker: number, commit: string): Promise<Worktree> {
  const worktree = new Worktree(
    main,
    await createWorktree(main, worktreeName(main, worker), { commit }),
    worker,
    commit,
  );
  const { checkpoint, userFiles } = worktree;
  if (worktree.worker) worktree.port = await portOfWorker(main.setup.root, worker);
  removeLocks(worktree.git);
  includeAllFiles(worktree.git);
  await worktree.reset(commit);
  await recordModesAndCase(worktree.git);
  checkpoint.endAttempt(null);
  await prepareWorktree(main, worktree);
  const status = await worktree.readStatus();
  if (worktree.noteCheckOutput(status).length > 0) await worktree.moveWorkToRef('set-up');
  userFiles.copyAside(status, new Set());
  main.checkpoint.setWorkers([...main.checkpoint.data.workers, worktree.git.top]);
  return worktree;
}

/** Where a path in the checkout lies in a worker's worktree, whether or not that exists yet. */
export function pathInWorktree(main: Checkout, worker: number, path: string): string {
  return join(worktreesHomePath(main.setup.env), worktreeName(main, worker), relative(main.git.top, path));
}

function worktreeName(main: Checkout, worker: number): string {
  return join(nameFor(main.git.top, repositoryOf(main.setup).stateDir), `worker-${worker}`);
}

/** The note that git is rewriting the files. `ref` holds the task's work, if it has any. */
interface Rewriting {
  taskId: string | null;
  ref: string | null;
  /** In place of a ref: the only files that git is rewriting, none of which the work has touched. */
  paths?: string[];
}

const MOVING = 'moving';

export class Worktree extends Checkout {
  readonly target: Checkout;
  /** The specs, the prompts and the config. */
  readonly #usersPaths: readonly string[];
  /**
   * During a landing: the work as it was before it was first moved, with what had been merged by then. Each later move
   * starts from this, since the work that it was merged with may have dropped out of the queue.
   */
  #beforeLanding: { commit: string; merged: Merges } | null = null;

  constructor(main: Checkout, top: string, worker: number, base: string) {
    const { run, stashes, landed } = main;
    const options = main.optionsForWorktree(top, worker);
    const setup = { ...main.setup, ...options.worktree?.project };
    const originals = join(main.paths.originals, `worker-${worker}`);
    const paths = { ...checkoutPaths(setup, run.folder), plan: main.paths.plan, protected: [], originals };
    super(run, { ...options, git: gitFor(run, setup), paths, anchor: { base, branch: null }, stashes, landed });
    this.target = main;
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
    this.#endRewriting();
    if (commit === this.base) return [];
    const [from, to] = await treesOf(this.git, [this.base, commit]);
    if (from !== to)
      return !this.#beforeLanding && (await this.#carryTo(commit)) ? [] : this.#replayOn(commit, onConflict);

    // No file changes, and what is staged stays so. A kill leaves HEAD at either commit, so the checkpoint names HEAD.
    this.checkpoint.setAttemptBase('HEAD');
    const refusal = await detachAt(this.git, commit);
    if (refusal !== null) throw gitFailed('checkout', refusal);
    this.#setAttemptBase(commit);
    return [];
  }

  endLanding(): void {
    this.#beforeLanding = null;
  }

  /** Checks out a commit, and throws away every change to a tracked file. */
  async reset(commit: string): Promise<void> {
    this.#beginRewriting(null);
    await this.#resetTo(commit);
    this.#endRewriting();
  }

  override async restore(ref: string): Promise<string[] | null> {
    this.#beginRewriting(ref);
    const conflicts = await super.restore(ref);
    this.#endRewriting();
    return conflicts;
  }

  /** If the last run died as git was rewriting the files, this makes them hold the task's work and nothing else. */
  async repairFiles(): Promise<void> {
    const { git } = this;
    const rewriting = readStored<Rewriting>(this.#noteFile);
    if (rewriting?.paths) {
      await restoreOrRemove(git, rewriting.paths);
      return this.#endRewriting();
    }
    // A ref is deleted only once its work is back in the files.
    if (!rewriting || (rewriting.ref && !(await git.resolve(rewriting.ref)))) return;
    const ref = rewriting.taskId === this.checkpoint.data.underway?.taskId ? rewriting.ref : null;
    await this.#resetTo((ref && (await git.resolve(`${ref}~`))) || (await git.head()));
    const strays = await this.moveWorkToRef('half-written');
    if (strays) await deleteRef(git, strays);
    if (ref) await super.restore(ref);
    this.#endRewriting();
  }

  /** Work that is saved or parked is named nowhere else yet, so its note stays until the next task begins here. */
  protected override beforeTakingOut(ref: string, label: string): void {
    if (label === MOVING || label.endsWith(`/${this.checkpoint.data.underway?.taskId}`)) this.#beginRewriting(ref);
  }

  protected override applyWork(commit: string): Promise<string[] | null> {
    return applyKeptWork(this.git, commit, this.paths.guide, async (conflicts) => {
      const { resolveConflicts } = await import('./merge/resolve.ts');
      const left = await resolveConflicts(this, conflicts);
      const files = conflicts.filter((path) => !left.includes(path));
      if (files.length > 0)
        this.merged = {
          files: [...new Set([...this.merged.files, ...files])],
          since: this.merged.since ?? `${commit}~`,
        };
      return left;
    });
  }

  /** The quick way to move, for a commit that changes none of the work's files. Returns whether it has moved. */
  async #carryTo(commit: string): Promise<boolean> {
    const { git, paths } = this;
    const [changed, { entries }] = await Promise.all([plainFilesChanged(git, this.base, commit), readStatus(git)]);
    const work = entries.flatMap(({ path }) => (path === paths.plan ? [] : path.replace(/\/$/, '').toLowerCase()));
    const meetsWork = (path: string) => isWithin(path, work) || work.some((one) => isWithin(one, [path]));
    if (!changed || changed.some((path) => meetsWork(path.toLowerCase()))) return false;

    const planFile = join(git.top, paths.plan);
    const plan = readIfPresent(planFile);
    writeWhole(this.#noteFile, JSON.stringify({ taskId: null, ref: null, paths: changed } satisfies Rewriting));
    this.checkpoint.setAttemptBase('HEAD');
    // Every landing changes the plan, and git would not check out over an edited one.
    if (changed.includes(paths.plan)) rmSync(planFile, { force: true });
    const hasMoved = (await detachAt(git, commit)) === null;
    this.#setAttemptBase(hasMoved ? commit : this.base);
    this.#endRewriting();
    if (plan !== null) writeWhole(planFile, plan);
    return hasMoved;
  }

  /** Takes the work out, checks out the commit, and applies the work again. */
  async #replayOn(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]> {
    const planFile = join(this.git.top, this.paths.plan);
    const plan = readIfPresent(planFile);
    // This tells what the checks have just written from the work.
    await this.reclaim();
    const from = this.base;
    await this.unstageIfStaged();
    const ref = await this.moveToRef(this.work, MOVING);
    this.#beginRewriting(ref);
    const asItIs = { commit: ref && (await this.git.resolve(ref)), merged: this.merged };
    if (asItIs.commit && onConflict === 'undo') this.#beforeLanding ??= { ...asItIs, commit: asItIs.commit };
    const applyOn = async (target: string, work: typeof asItIs) => {
      await this.#resetTo(target);
      this.merged = work.merged;
      const conflicts = work.commit ? await this.applyWork(work.commit) : [];
      if (conflicts === null) throw gitFailed('cherry-pick', `the work kept at ${ref} does not apply`);
      return conflicts;
    };
    const first = this.#beforeLanding;
    const conflicts = await applyOn(commit, first ?? asItIs);
    const isUndone = conflicts.length > 0 && onConflict === 'undo';
    const marked = isUndone && (await this.moveWorkToRef('conflicts'));
    if (marked) await deleteRef(this.git, marked);
    const left = isUndone
      ? await applyOn((first && (await this.git.resolve(`${first.commit}~`))) ?? from, first ?? asItIs)
      : conflicts;
    if (ref) await this.dropRef(ref, left);
    this.#endRewriting();
    if (plan !== null) writeWhole(planFile, plan);
    await this.reclaim();
    return conflicts;
  }

  async #resetTo(commit: string): Promise<void> {
    await resetTo(this.git, commit);
    this.#setAttemptBase(commit);
  }

  #setAttemptBase(commit: string): void {
    this.setBase(commit);
    this.checkpoint.setAttemptBase(commit);
  }

  get #noteFile(): string {
    return join(repositoryOf(this.setup).stateDir, 'rewriting.json');
  }

  #beginRewriting(ref: string | null): void {
    const rewriting: Rewriting = { taskId: this.checkpoint.data.underway?.taskId ?? null, ref };
    writeWhole(this.#noteFile, JSON.stringify(rewriting));
  }

  #endRewriting(): void {
    rmSync(this.#noteFile, { force: true });
  }
}
