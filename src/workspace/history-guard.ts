import type { Git } from '../git/git.ts';
import {
  type Anchor,
  branchesLeftBehind,
  isAncestor,
  refOf,
  returnTo,
  ticksDiffer,
  usersNewestCommit,
} from '../git/history.ts';
import { setRef } from '../git/refs.ts';
import type { Status } from '../git/status.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { isAgentWatched } from './agent-guard.ts';

/** The checkouts of a run share its id and the repository's refs, so they number their refs together. */
let refsKept = 0;

/** Undoes what an agent did to HEAD and the branch. Any commit that leaves the branch is first kept under a ref. */
export class HistoryGuard {
  readonly #git: Git;
  readonly #plan: string;
  readonly #journal: Journal;
  readonly #runId: string;
  readonly #namedBranches = new Set<string>();

  constructor(git: Git, plan: string, journal: Journal, runId: string) {
    this.#git = git;
    this.#plan = plan;
    this.#journal = journal;
    this.#runId = runId;
  }

  /** Puts HEAD back at the anchor or, if the user has committed since, at their newest commit. No file changes. */
  async restore(anchor: Anchor, { head, branch }: Status): Promise<{ base: string; wasRewound: boolean }> {
    const git = this.#git;
    const base = await this.#newBase(anchor);
    if (branch !== null && branch !== anchor.branch) {
      this.#warnOfBranch(branch);
      // In a build, the branch itself is put back.
      if (!isAgentWatched(git)) await this.#keepUsersCommitsOn(branch, base);
    }
    const wasRewound = head === null || !(await isAncestor(git, base, head));
    const tip = wasRewound && (await git.resolve(refOf(anchor)));
    if (tip && !(await isAncestor(git, tip, base))) await this.keep('commits', tip);
    await returnTo(git, { base, branch: anchor.branch });
    return { base, wasRewound };
  }

  async warnOfLeftoverBranches(anchor: Anchor): Promise<void> {
    for (const name of await branchesLeftBehind(this.#git, anchor)) this.#warnOfBranch(name);
  }

  /** Returns the new ref. */
  async keep(label: string, commit: string): Promise<string> {
    const ref = `refs/vralphy/${label}/${this.#runId}-${++refsKept}`;
    await setRef(this.#git, ref, commit);
    return ref;
  }

  async #newBase(anchor: Anchor): Promise<string> {
    const theirs = await usersNewestCommit(this.#git, anchor);
    if (!theirs) return anchor.base;
    // An unverified tick may not stay on the branch, whoever seems to have committed it.
    if (!(await ticksDiffer(this.#git, this.#plan, anchor.base, theirs))) return theirs;
    const ref = await this.keep('folded', theirs);
    warn(
      this.#journal,
      `A commit that changes a tick in the plan was made mid-task, and is now part of the task. It is kept at ${ref}`,
    );
    return anchor.base;
  }

  /** An agent that went to another branch may have reset or amended the user's commits there. */
  async #keepUsersCommitsOn(branch: string, base: string): Promise<void> {
    const git = this.#git;
    const tip = await usersNewestCommit(git, { branch, base: '' });
    if (!tip || (await isAncestor(git, tip, refOf({ branch }))) || (await isAncestor(git, tip, base))) return;
    const ref = await this.keep('commits', tip);
    warn(
      this.#journal,
      `The agent took commits off your branch ${branch}. To get them back: git branch -f ${branch} ${ref}`,
    );
  }

  #warnOfBranch(name: string): void {
    if (this.#namedBranches.has(name)) return;
    this.#namedBranches.add(name);
    warn(this.#journal, `The branch ${name} was used during a task. Commits made there are unverified.`);
  }
}
