// The one way in which work reaches a branch: stage, check, commit under the user's hooks, compare, advance.
//
// Invariant: a commit stays on the branch only if its tree is the tree that passed the checks, and its parent is the
// commit that they were run on. If a check or a git hook changes a tracked file, or the branch moves, the work is staged
// and checked again, and any commit that was made of it is withdrawn.
//
// For work that is done in place the queue is always empty, nothing is moved, and `advance` does nothing.

import type { Committer, HeadCommit } from '../git/committer.ts';
import { YET_TO_LAND } from '../git/history.ts';
import type { CommitTarget } from '../git/hooks.ts';
import type { StatusEntry } from '../git/status.ts';
import type { Change } from '../kernel/check.ts';
import type { Journal, RunEvent, TaskRef } from '../kernel/events.ts';
import { type Failure, failure, type Landed, type Obstructed } from '../kernel/ports.ts';
import { INTERRUPTED, type Stop } from '../kernel/stop.ts';
import { conflictIn } from '../workspace/saved-work.ts';
import type { Advance, TargetBranch } from './branch.ts';
import { Ticket } from './queue.ts';

/** Why the work has to be staged and checked again, how often that may happen, and what is said when it has. */
const RETRIES = {
  'files-rewritten': { most: 3, text: 'the checks or git hooks changed other files each time that they ran' },
  'branch-moved': { most: 10, text: 'the branch moved each time that it was checked' },
  /** Work ahead in the queue has changed, dropped out or made the checks stricter. That is never this work's fault. */
  'queue-changed': { most: Number.POSITIVE_INFINITY, text: '' },
};
type Retry = keyof typeof RETRIES;

/** Where work is staged and committed. */
export interface StagingArea {
  /** The commit that the work is on; `null` before a repository's first commit. */
  readonly base: string | null;
  readonly branch: string | null;
  readonly journal: Journal;
  readonly committer: Committer;
  /** For a worktree: the checkout whose branch its commits are for. */
  readonly target?: CommitTarget;
  /** Moves the work onto another commit, and returns the files that conflict. Only a worktree can. */
  moveTo?(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]>;
  /** Called as the landing ends, however it does. */
  endLanding?(): void;
  /** Puts HEAD back at the base and leaves the work uncommitted. A failure means that the work cannot land. */
  reclaim(): Promise<Failure | null>;
  /** The tracked files of the work that differ from HEAD or from the index. */
  changedFiles(): Promise<StatusEntry[]>;
  /** Called after each commit. Later changes to `paths` are to be dropped, in favour of their text in the commit. */
  afterCommit(commit: HeadCommit, paths: readonly string[]): Promise<void>;
  /** The commit has landed, and is the new base. */
  acceptCommit(commit: HeadCommit): Promise<void>;
}

interface StagedWork extends Change {
  kind: 'staged';
  /** A function is called once the gates have passed, for a message that says what they found. */
  message: string | (() => string);
  /** Other messages, for hooks that accept no rewording of that one. */
  otherMessages?(): string[];
  /** The message to keep, given the one that the hooks left. By default theirs is kept. */
  finalMessage?(fromHooks: string): string;
  /** A merged commit that changes only the plan or the lessons needs no gate or hook. */
  isRecord?: boolean;
  /** The gates still run. */
  skipsHooks?: boolean;
}

/** Objects to a change, or lets it through with `null`. `outdated` aborts once the verdict can no longer count. */
export type Gate = (
  change: Change,
  signal: AbortSignal,
  outdated: AbortSignal,
) => Promise<Failure | Obstructed | Stop | null>;

/** Something to land as one commit. */
export interface WorkToLand {
  taskId?: string;
  /** What the queue calls work that is no task. */
  name?: string;
  /** Stages the work as it is now. `ahead` are the tasks that will land first. It is called again for each new try. */
  stage(ahead: readonly string[]): Promise<StagedWork | Failure | { kind: 'no-commit' }>;
  gates: readonly Gate[];
  /** After a conflict it will be back, so its files are reserved until it lands or the caller releases them. */
  resolvesConflicts?: boolean;
  /** Changes when another landing makes the gates stricter. The work is then checked again. */
  rules?(): string;
  /** For a caller that holds the plan in memory: it lets `move` overwrite the plan file, and then writes it again. */
  keepPlan?(move: () => Promise<Advance>): Promise<Advance>;
  /** Called before any work behind this one in the queue can go on. */
  onLanded?(landed: Landed): void;
}

type Result = Landed | Failure | Obstructed | { kind: 'no-commit' } | Stop;

/** Lands the work, or says why not. Work that does not land stays in the staging area, maybe with a commit to reclaim. */
export async function land(
  work: WorkToLand,
  area: StagingArea,
  branch: TargetBranch,
  signal: AbortSignal,
): Promise<Result> {
  const ticket = new Ticket(branch.queue, work.taskId ?? work.name ?? '', area.journal);
  let hasLanded = false;
  try {
    const result = await new Landing({ work, area, branch, ticket, signal }).run();
    hasLanded = result.kind === 'landed';
    if (result.kind === 'landed') work.onLanded?.(result);
    return result;
  } finally {
    area.endLanding?.();
    if (hasLanded) branch.queue.reservations.release(area);
    await ticket.leave(hasLanded);
  }
}

interface LandingParts {
  work: WorkToLand;
  area: StagingArea;
  branch: TargetBranch;
  ticket: Ticket;
  signal: AbortSignal;
}

/** Staged work, with where HEAD was when it was staged. */
interface Staged extends StagedWork {
  base: string | null;
  branch: string | null;
}

class Landing {
  readonly #parts: LandingParts;
  /** The files that a check or a git hook has changed so far. */
  readonly #rewritten = new Set<string>();
  /** The commit of an earlier try, if that differed from what was checked. */
  #earlierCommit: HeadCommit | null = null;
  /** The tree that a git hook refused in the last try. */
  #refused: { tree: string; failure: Failure } | null = null;

  constructor(parts: LandingParts) {
    this.#parts = parts;
  }

  async run(): Promise<Result> {
    const counts = { 'files-rewritten': 0, 'branch-moved': 0, 'queue-changed': 0 };
    for (;;) {
      const result = await this.#try();
      if (typeof result !== 'string') return result;
      if (++counts[result] === RETRIES[result].most) return this.#refused?.failure ?? failure(RETRIES[result].text);
      // This withdraws the commit, if the try made one.
      const cannotLand = await this.#parts.area.reclaim();
      if (cannotLand) return cannotLand;
    }
  }

  async #try(): Promise<Result | Retry> {
    const staged = await this.#stage();
    if (typeof staged === 'string' || staged.kind !== 'staged') return staged;
    const objection = await this.#check(staged);
    if (objection) return objection;

    // Any work that was ahead in the queue has landed by now, as another commit with the same tree.
    const parent = this.#parts.branch.tip ?? staged.base;
    const problem = await this.#commit(staged, parent);
    if (problem) return problem;
    const commit = await this.#compare(staged, parent);
    return commit ? this.#advance(staged, commit) : 'files-rewritten';
  }

  /** Stages the work on top of all that is ahead in the queue. */
  async #stage(): Promise<Staged | Result | Retry> {
    const { work, area, branch, ticket, signal } = this.#parts;
    const { reservations } = branch.queue;
    await ticket.waitForFiles(area, async () => (await area.changedFiles()).map(({ path }) => path), signal);
    if (signal.aborted) return INTERRUPTED;
    const parent = (await ticket.join()) ?? branch.tip;
    const isSpeculative = ticket.ahead.length > 0;
    const conflicts = await this.#moveTo(parent);
    if (conflicts.length > 0) {
      if (work.resolvesConflicts) reservations.reserve(area, ticket.taskId, conflicts);
      await ticket.waitForTurn(false);
      // A conflict with work that may never land, or in a file that is about to change, is not yet the agent's to resolve.
      return isSpeculative || reservations.blocking(area).length > 0 ? 'queue-changed' : conflictIn(conflicts);
    }
    const staged = await work.stage(ticket.ahead);
    if (staged.kind !== 'staged') return staged;
    // The hook that refused the last try changed nothing, so it would refuse again.
    if (staged.tree === this.#refused?.tree) return this.#refused.failure;
    if (parent !== null)
      ticket.offer(() => area.committer.commitTree(staged.tree, [parent], ticket.taskId + YET_TO_LAND));
    return { ...staged, base: area.base, branch: area.branch };
  }

  /** Runs the gates. Returns `null` if they passed, and the work and what it is built on are still what they saw. */
  async #check(staged: Staged): Promise<Result | Retry | null> {
    const { work, area, ticket, signal } = this.#parts;
    const rules = work.rules?.();
    const objection = staged.isRecord ? null : await firstObjection(work.gates, staged, signal, ticket.lost);
    const hasAllAheadLanded = await ticket.waitForTurn(objection === null);
    if (signal.aborted) return INTERRUPTED;
    if (!hasAllAheadLanded) return 'queue-changed';
    if (objection) return objection;
    if (rules !== work.rules?.()) return 'queue-changed';
    if (!(await area.committer.isAt(staged))) return 'branch-moved';
    if (this.#recordRewrites((await area.changedFiles()).filter(({ unstaged }) => unstaged))) return 'files-rewritten';
    if (work.taskId) area.journal.record({ type: 'verified', taskId: work.taskId, tree: staged.tree });
    return null;
  }

  /** Returns `null` once HEAD is at a commit of the work. */
  async #commit(staged: Staged, parent: string | null): Promise<Stop | Retry | null> {
    const { tree, isRecord, skipsHooks } = staged;
    const message = typeof staged.message === 'string' ? staged.message : staged.message();
    const { area, signal } = this.#parts;
    if ((await this.#moveTo(parent)).length > 0) return 'queue-changed';
    const earlier = this.#earlierCommit;
    const others = { messages: staged.otherMessages?.() };
    let refusal: Failure | null = null;
    // If the hooks made this very tree, they are not run on it again, since they might change it again.
    if (earlier?.tree === tree && earlier.parent === parent) await area.committer.reinstate(earlier);
    else if (isRecord || skipsHooks) await area.committer.commitWithoutHooks(message, area.target);
    else if (area.target) refusal = await area.committer.commitFor(area.target, message, signal, others);
    else refusal = await area.committer.commit(message, signal, others);
    this.#refused = refusal && { tree, failure: refusal };
    if (refusal === null) return null;
    // A formatter may refuse the very files that it has just fixed. The next try shows whether it changed any.
    return signal.aborted ? INTERRUPTED : 'files-rewritten';
  }

  /** Returns the commit if it is exactly what was checked, else `null`. */
  async #compare(staged: Staged, parent: string | null): Promise<HeadCommit | null> {
    const { area } = this.#parts;
    const [commit, changed] = await Promise.all([area.committer.readHead(), area.changedFiles()]);
    const rewrittenAgain = changed.map(({ path }) => path).filter((path) => this.#rewritten.has(path));
    const hasNewRewrites = this.#recordRewrites(changed);
    await area.afterCommit(commit, rewrittenAgain);
    const isAsChecked = commit.tree === staged.tree && commit.parent === parent && commit.branch === staged.branch;
    if (isAsChecked && !hasNewRewrites) return commit;
    this.#earlierCommit = commit;
    return null;
  }

  async #advance(staged: Staged, commit: HeadCommit): Promise<Result | Retry> {
    const { work, area, branch } = this.#parts;
    const message = staged.finalMessage?.(commit.message) ?? commit.message;
    const id = message.trim() === commit.message.trim() ? commit.id : await area.committer.reword(message);
    const advance = await branch.advance(id, work);
    if (advance.kind === 'moved') return 'branch-moved';
    if (advance.kind === 'obstructed') return advance;
    await area.acceptCommit({ ...commit, id });
    return { kind: 'landed', commit: id, files: commit.files };
  }

  /** A conflict leaves the work as it was. Its markers are written as the next attempt begins, against the tip of then. */
  async #moveTo(commit: string | null): Promise<string[]> {
    return commit === null ? [] : ((await this.#parts.area.moveTo?.(commit, 'undo')) ?? []);
  }

  /**
   * Returns whether any of these files is rewritten for the first time. Only that causes another try, since a file that is
   * written anew each time, such as a timestamp, could never match a commit.
   */
  #recordRewrites(files: readonly StatusEntry[]): boolean {
    const before = this.#rewritten.size;
    for (const { path } of files) this.#rewritten.add(path);
    return this.#rewritten.size > before;
  }
}

async function firstObjection(gates: readonly Gate[], ...args: Parameters<Gate>): ReturnType<Gate> {
  for (const gate of gates) {
    const objection = await gate(...args);
    if (objection) return objection;
  }
  return null;
}

/** The journal's entry for a task that has landed. The plan's lines are not counted. */
export function landedEvent(
  task: TaskRef,
  { commit, files }: Landed,
  plan: string,
  checked: boolean,
  merged: readonly string[] = [],
): RunEvent {
  const total = (side: 'added' | 'removed') =>
    files.reduce((sum, file) => sum + (file.path === plan ? 0 : file[side]), 0);
  const lines = { added: total('added'), removed: total('removed') };
  return { type: 'landed', task, commit, ...lines, checked, ...(merged.length > 0 && { merged: [...merged] }) };
}
