// The one way in which work reaches a branch: stage, check, commit under the user's hooks, compare, advance.
//
// Invariant: a commit stays on the branch only if its tree is the very tree that passed the gates, and its parent is
// the commit that it was checked on. If a check or a hook changes anything, or the branch moves, the commit is
// withdrawn and the work is staged and checked again.

import { type Committer, type HeadCommit, refusedByHook } from '../git/committer.ts';
import { YET_TO_LAND } from '../git/history.ts';
import type { StatusEntry } from '../git/status.ts';
import type { Change } from '../kernel/check.ts';
import type { Journal, RunEvent, TaskRef } from '../kernel/events.ts';
import { type Failure, failure, type Landed, type Obstructed } from '../kernel/ports.ts';
import { INTERRUPTED, type Stop } from '../kernel/stop.ts';
import { conflictIn } from '../workspace/saved-work.ts';
import type { Advance, TargetBranch } from './branch.ts';
import { Ticket } from './queue.ts';

const MOST_REWRITES = 3;
const MOST_MOVES_OF_BRANCH = 10;

/** Where work is staged and committed. */
export interface StagingArea {
  /** The commit that the work is on; `null` before a repository's first commit. */
  readonly base: string | null;
  readonly branch: string | null;
  readonly journal: Journal;
  readonly committer: Committer;
  /** Moves the work onto another commit, and returns the files that conflict. Only a worktree can. */
  moveTo?(commit: string, onConflict: 'undo' | 'mark'): Promise<string[]>;
  /** Puts HEAD back at the base and leaves the work uncommitted. A failure means that the work cannot land. */
  reclaim(): Promise<Failure | null>;
  /** The tracked files of the work that differ from HEAD or from the index. */
  changedFiles(): Promise<StatusEntry[]>;
  /** Called after each commit. The files in `paths` are to keep the text that they have in it. */
  afterCommit(commit: HeadCommit, paths: readonly string[]): Promise<void>;
  /** The commit has landed, and is the new base. */
  acceptCommit(commit: HeadCommit): Promise<void>;
}

interface StagedWork extends Change {
  kind: 'staged';
  message: string;
  /** The message to keep, given the one that the hooks left. By default theirs is kept. */
  finalMessage?(fromHooks: string): string;
  /** It changes only vralphy's own records, such as the plan, so it needs no gate or hook. */
  isRecord?: boolean;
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
  /** Stages the work as it is now. `ahead` are the tasks that will land first. It is called again for each new try. */
  stage(ahead: readonly string[]): Promise<StagedWork | Failure | { kind: 'kept' }>;
  gates: readonly Gate[];
  /** Changes when another landing makes the gates stricter. The work is then checked again. */
  rules?(): string;
  /** For a caller that holds the plan in memory: it lets `move` overwrite the plan file, and then writes it again. */
  keepPlan?(move: () => Promise<Advance>): Promise<Advance>;
  /** Called before any work behind this one in the queue can go on. */
  onLanded?(landed: Landed): void;
}

type Result = Landed | Failure | Obstructed | { kind: 'kept' } | Stop;

/** Lands the work, or says why not. Work that does not land stays in the staging area, maybe with a commit to reclaim. */
export async function land(
  work: WorkToLand,
  area: StagingArea,
  branch: TargetBranch,
  signal: AbortSignal,
): Promise<Result> {
  const ticket = new Ticket(branch.queue, work.taskId ?? '', area.journal);
  let hasLanded = false;
  try {
    const result = await new Landing({ work, area, branch, ticket, signal }).run();
    hasLanded = result.kind === 'landed';
    if (result.kind === 'landed') work.onLanded?.(result);
    return result;
  } finally {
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

/** Why the work has to be staged and checked again. */
type Retry = 'rewritten' | 'branch-moved' | 'queue-changed';

class Landing {
  readonly #parts: LandingParts;
  /** The last commit that was taken off again. */
  #withdrawn: HeadCommit | null = null;
  /** The files that a check or a hook has changed so far. */
  readonly #rewritten = new Set<string>();
  /** The tree that a hook has just refused. */
  #refused: { tree: string; failure: Failure } | null = null;

  constructor(parts: LandingParts) {
    this.#parts = parts;
  }

  async run(): Promise<Result> {
    const retries = { rewritten: 0, 'branch-moved': 0, 'queue-changed': 0 };
    for (;;) {
      const result = await this.#try();
      if (typeof result !== 'string') return result;
      retries[result]++;
      if (retries.rewritten === MOST_REWRITES)
        return this.#refused?.failure ?? failure('the checks or git hooks changed other files each time that they ran');
      if (retries['branch-moved'] === MOST_MOVES_OF_BRANCH)
        return failure('the branch moved each time that it was checked');
      const cannotLand = await this.#parts.area.reclaim();
      if (cannotLand) return cannotLand;
    }
  }

  async #try(): Promise<Result | Retry> {
    const { work, area, branch, ticket, signal } = this.#parts;

    // 1. Stage, on top of all that is ahead in the queue.
    const parent = (await ticket.join()) ?? branch.tip;
    const isSpeculative = ticket.ahead.length > 0;
    const conflicts = parent === null ? [] : ((await area.moveTo?.(parent, isSpeculative ? 'undo' : 'mark')) ?? []);
    if (conflicts.length > 0) {
      await ticket.waitForTurn(false);
      // A conflict with work that may never land is not yet the agent's to resolve.
      return isSpeculative ? 'queue-changed' : conflictIn(conflicts);
    }
    const staged = await work.stage(ticket.ahead);
    if (staged.kind !== 'staged') return staged;
    const stagedOn = { base: area.base, branch: area.branch };
    if (staged.tree === this.#refused?.tree) return this.#refused.failure;
    if (parent !== null)
      ticket.offer(() => area.committer.commitTree(staged.tree, [parent], ticket.taskId + YET_TO_LAND));

    // 2. Check. The verdict counts only if all that was ahead has landed.
    const rules = work.rules?.();
    const objection = staged.isRecord ? null : await firstObjection(work.gates, staged, signal, ticket.lost);
    const isCurrent = await ticket.waitForTurn(objection === null);
    if (signal.aborted) return INTERRUPTED;
    if (!isCurrent) return 'queue-changed';
    if (objection) return objection;
    if (rules !== work.rules?.()) return 'queue-changed';
    const isUnmoved = await area.committer.isAt(stagedOn);
    if (!isUnmoved || this.#hasNewRewrites((await area.changedFiles()).filter(({ unstaged }) => unstaged)))
      return 'rewritten';
    if (work.taskId) area.journal.record({ type: 'verified', taskId: work.taskId, tree: staged.tree });

    // 3. Commit. Work that was ahead has landed by now, as another commit with the same tree.
    const base = branch.tip ?? stagedOn.base;
    if (base !== null && (await area.moveTo?.(base, 'undo'))?.length) return 'queue-changed';
    const refusal = await this.#commit(staged, base);
    this.#refused = refusal === null ? null : { tree: staged.tree, failure: refusedByHook(refusal) };
    // A formatter may refuse the very files that it has just fixed. If nothing has changed, the refusal stands.
    if (refusal !== null) return signal.aborted ? INTERRUPTED : 'rewritten';

    // 4. Compare.
    const [commit, changed] = await Promise.all([area.committer.readHead(), area.changedFiles()]);
    await area.afterCommit(
      commit,
      changed.map(({ path }) => path).filter((path) => this.#rewritten.has(path)),
    );
    const isAsChecked = commit.tree === staged.tree && commit.parent === base && commit.branch === stagedOn.branch;
    if (this.#hasNewRewrites(changed) || !isAsChecked) {
      this.#withdrawn = commit;
      return 'rewritten';
    }
    const message = staged.finalMessage?.(commit.message) ?? commit.message;
    const id = message.trim() === commit.message.trim() ? commit.id : await area.committer.reword(message);

    // 5. Advance.
    const advance = await branch.advance(id, work);
    if (advance.kind === 'moved') return 'branch-moved';
    if (advance.kind === 'obstructed') return advance;
    await area.acceptCommit({ ...commit, id });
    return { kind: 'landed', commit: id, files: commit.files };
  }

  /** A file that is written anew each time, such as a timestamp, can never match a commit. So each file counts only once. */
  #hasNewRewrites(files: readonly StatusEntry[]): boolean {
    const before = this.#rewritten.size;
    for (const { path } of files) this.#rewritten.add(path);
    return this.#rewritten.size > before;
  }

  /** Returns what a hook said when it refused, else `null`. */
  async #commit({ tree, message, isRecord }: StagedWork, base: string | null): Promise<string | null> {
    const { area, signal } = this.#parts;
    const earlier = this.#withdrawn;
    // The hooks made this very tree, and running them again might change it again.
    if (earlier?.tree === tree && earlier.parent === base) await area.committer.reinstate(earlier);
    else if (isRecord) await area.committer.commitWithoutHooks(message);
    else return area.committer.commit(message, signal);
    return null;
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
export function landedEvent(task: TaskRef, { commit, files }: Landed, plan: string, checked: boolean): RunEvent {
  const total = (side: 'added' | 'removed') =>
    files.reduce((sum, file) => sum + (file.path === plan ? 0 : file[side]), 0);
  return { type: 'landed', task, commit, added: total('added'), removed: total('removed'), checked };
}
