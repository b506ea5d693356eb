import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT, UserError } from '../errors.ts';
import { gist, listed } from '../formats/wording.ts';
import { addToIndex } from '../git/committer.ts';
import { type Git, NO_HOOKS } from '../git/git.ts';
import { isAncestor } from '../git/history.ts';
import type { Checkpoint } from '../kernel/checkpoint.ts';
import type { Obstructed } from '../kernel/ports.ts';
import { parsePlan } from '../plan/parse.ts';
import { stdoutSync } from '../system/capture.ts';

// Whatever the user's settings say: their changes are never stashed, nor their ignored files overwritten.
export const FAST_FORWARD = [
  ...NO_HOOKS,
  'merge',
  '--quiet',
  '--ff-only',
  '--no-squash',
  '--no-autostash',
  '--no-overwrite-ignore',
  '--no-verify-signatures',
];

export type Advance = { kind: 'advanced' } | { kind: 'outdated' } | Obstructed;

/** The branch in the user's checkout, which a parallel run only ever fast-forwards. */
export class Trunk {
  readonly #git: Git;
  readonly #plan: string;
  readonly #checkpoint: Checkpoint;
  readonly #checkedOut: string;
  tip: string;

  constructor(git: Git, plan: string, checkpoint: Checkpoint, tip: string) {
    this.#git = git;
    this.#plan = plan;
    this.#checkpoint = checkpoint;
    this.#checkedOut = this.#readCheckedOut();
    this.tip = tip;
  }

  /** `outdated`: the user has committed since, and `tip` is now their commit. */
  async advance(commit: string, taskId: string): Promise<Advance> {
    this.insistOnSameBranch();
    this.#checkpoint.data.advancing = { commit, taskId };
    this.#checkpoint.save();
    let merged = await this.#git.attempt([...FAST_FORWARD, commit]);
    if (merged.exitCode !== 0) {
      if (await this.catchUp()) return { kind: 'outdated' };
      // The plan's uncommitted notes are in the way. The caller has them, and writes them again.
      await this.#git.attempt([...NO_HOOKS, 'checkout', '--quiet', 'HEAD', '--', `:(literal)${this.#plan}`]);
      merged = await this.#git.attempt([...FAST_FORWARD, commit]);
    }
    if (merged.exitCode !== 0) {
      const why = gist(merged.stderr.replace(/^(Please|Aborting).*|^error: /gm, ''), 300);
      return { kind: 'obstructed', text: `it passed its checks, but your checkout is in the way: ${why}` };
    }
    this.tip = commit;
    return { kind: 'advanced' };
  }

  /** Once the plan file is written too. Recovery must not redo a landing that the user has undone since. */
  endAdvance(): void {
    this.#checkpoint.data.advancing = null;
    this.#checkpoint.saveSoon();
  }

  /** Returns whether the branch had moved. */
  async catchUp(): Promise<boolean> {
    const earlier = this.tip;
    this.tip = await this.#git.run(['rev-parse', 'HEAD']);
    return this.tip !== earlier;
  }

  get isCheckedOut(): boolean {
    return this.#readCheckedOut() === this.#checkedOut;
  }

  /** Ends the run if the branch itself has lost one of these ticks, as opposed to the file alone. */
  async insistOnTicks(ids: readonly string[]): Promise<void> {
    const { tasks } = parsePlan(await this.#git.textAt('HEAD', this.#plan));
    const undone = tasks.flatMap(({ id, state }) => (id !== null && state !== 'done' && ids.includes(id) ? id : []));
    if (undone.length === 0) return;
    throw new UserError(
      `${listed(undone)} left the branch, by a reset or a revert, while the run was landing tasks on it.`,
      'Run vralphy build again to go on from the branch as it is now: the work in hand is kept.',
      EXIT.failed,
    );
  }

  insistOnSameBranch(): void {
    if (this.isCheckedOut) return;
    throw new UserError(
      'This checkout was switched to another branch while the run was landing tasks on it.',
      'Switch back and run vralphy build again: the work in hand is kept. To keep the checkout for yourself, add --worktree.',
      EXIT.failed,
    );
  }

  #readCheckedOut(): string {
    const ref = /^ref: (.+)/.exec(readFileSync(join(this.#git.gitDir, 'HEAD'), 'utf8'))?.[1] ?? '';
    // That name means that the refs are in a reftable, which only git can read.
    return ref === 'refs/heads/.invalid' ? stdoutSync(this.#git.command(['branch', '--show-current'])) : ref;
  }
}

/** Completes a fast-forward that was cut off, where that overwrites nothing. Returns whether the commit has landed. */
export async function finishAdvance(git: Git, commit: string): Promise<boolean> {
  if (await isAncestor(git, commit, 'HEAD')) return true;
  if ((await git.resolve(`${commit}~`)) !== (await git.resolve('HEAD'))) return false;
  const paths = await git.paths('diff-tree', '-r', '--name-only', 'HEAD', commit);
  // git accepts an index that has each file as it was or as it is to be.
  await addToIndex(git, paths);
  if ((await git.query([...FAST_FORWARD, commit])) !== null) return true;
  await git.runOnPaths(['reset', '--quiet'], paths);
  return false;
}
