import { join } from 'node:path';
import { nameFor } from '../config/project.ts';
import type { Committer, HeadCommit } from '../git/committer.ts';
import type { Git } from '../git/git.ts';
import { returnTo } from '../git/history.ts';
import { restoreFiles } from '../git/staging.ts';
import { isUntracked, readStatus, type StatusEntry } from '../git/status.ts';
import { destroyWorktree, resetTo } from '../git/worktrees.ts';
import type { Checkout } from './checkout.ts';
import { createWorktree, worktreesHome } from './create-worktree.ts';
import { committerFor, gitFor, Workspace } from './workspace.ts';

/** Lends a scratch worktree at the checkout's HEAD, which has yet to be set up. One that a crash has left is replaced. */
export async function withScratchWorktree<Result>(
  main: Checkout,
  work: (scratch: ScratchWorktree) => Promise<Result>,
): Promise<Result> {
  const name = `${nameFor(main.git.top)}-landing`;
  const remove = () => destroyWorktree(main.git, join(worktreesHome(main.setup.env), name));
  await remove();
  try {
    const commit = await main.git.head();
    const scratch = new ScratchWorktree(main, await createWorktree(main, name, { commit }), commit);
    await scratch.reset(commit);
    return await work(scratch);
  } finally {
    await remove();
  }
}

/**
 * A detached worktree in which commits from elsewhere are tried, away from the user's files. It never holds the only
 * copy of anything, so its changes can be thrown away. No agent works here, so all that git tracks counts as work.
 */
export class ScratchWorktree extends Workspace {
  readonly git: Git;
  readonly committer: Committer;
  readonly target: Checkout;
  readonly branch = null;
  #base: string;

  constructor(main: Checkout, top: string, base: string, options = main.optionsForWorktree(top)) {
    super(main.run, options);
    this.git = gitFor(this.run, this.setup);
    this.committer = committerFor(this, this.git, () => this.env('build'));
    this.target = main;
    this.#base = base;
  }

  get base(): string {
    return this.#base;
  }

  async reset(commit: string): Promise<void> {
    await resetTo(this.git, commit);
    this.#base = commit;
  }

  /** The work is thrown away, so nothing conflicts. Whoever staged it applies it again. */
  async moveTo(commit: string): Promise<string[]> {
    if (commit !== this.#base) await this.reset(commit);
    return [];
  }

  async reclaim(): Promise<null> {
    await returnTo(this.git, this);
    return null;
  }

  async changedFiles(): Promise<StatusEntry[]> {
    return (await readStatus(this.git)).entries.filter((entry) => !isUntracked(entry) && entry.submodule === 'no');
  }

  afterCommit(_commit: HeadCommit, paths: readonly string[]): Promise<void> {
    return restoreFiles(this.git, paths);
  }

  acceptCommit({ id }: HeadCommit): Promise<void> {
    return this.reset(id);
  }
}
