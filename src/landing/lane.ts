import type { Backlog } from '../features/build/backlog.ts';
import { conflictIn } from '../features/build/conflict.ts';
import type { Route, Staged } from '../features/build/ports.ts';
import type { Git } from '../git/git.ts';
import { YET_TO_LAND } from '../git/history.ts';
import type { Journal } from '../kernel/events.ts';
import type { Change, Failure, Landing, Outcome, Superseded } from '../kernel/ports.ts';
import type { Worktree } from '../workspace/worktree.ts';
import type { MergeQueue, Place } from './queue.ts';
import type { Advance, Trunk } from './trunk.ts';

interface LaneParts {
  queue: MergeQueue;
  trunk: Trunk;
  backlog: Backlog;
  git: Git;
  worktree: Worktree;
  journal: Journal;
  /** Commits in the worktree, under the user's hooks. */
  commitLocally: Landing;
  /** Installs dependencies again if their manifests have changed. */
  keepReady(): Promise<Failure | null>;
  /** Changes when a landing makes the gates stricter. */
  strictness(): string;
}

/** One worker's way onto the branch, through the merge queue. */
export class Lane implements Route {
  readonly #parts: LaneParts;
  #place: Place | null = null;
  #strictness = '';

  constructor(parts: LaneParts) {
    this.#parts = parts;
  }

  async catchUp(): Promise<string[]> {
    const conflicts = await this.#parts.worktree.moveTo(this.#parts.trunk.tip, 'mark');
    await this.#parts.keepReady();
    return conflicts;
  }

  async join(taskId: string, stage: (ahead: readonly string[]) => Promise<Staged>): Promise<Staged | Failure> {
    const { queue, worktree, git } = this.#parts;
    for (;;) {
      const place = await this.#takePlace(taskId);
      const parent = await this.#parentOf(place);
      if (parent === null) continue;
      const isSpeculative = queue.aheadOf(place).length > 0;
      const conflicts = await worktree.moveTo(parent, isSpeculative ? 'undo' : 'mark');
      if (conflicts.length > 0) {
        await this.awaitTurn(false);
        // A conflict with work that may never land is not yet the agent's to resolve.
        if (isSpeculative) continue;
        return conflictIn(conflicts);
      }
      const staged = await stage(queue.aheadOf(place));
      let commit: Promise<string> | undefined;
      const makeCommit = ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', taskId + YET_TO_LAND, staged.tree];
      place.candidate.resolve(() => (commit ??= git.run(makeCommit)));
      this.#strictness = this.#parts.strictness();
      const notReady = await this.#parts.keepReady();
      if (!notReady) return { ...staged, outdated: place.lost.signal };
      if (await this.awaitTurn(false)) return notReady;
    }
  }

  async awaitTurn(hasPassed: boolean): Promise<boolean> {
    const { queue, journal } = this.#parts;
    const place = this.#place;
    if (!place || place.lost.signal.aborted) return false;
    const ahead = queue.aheadOf(place);
    if (ahead.length > 0) journal.record({ type: 'queued', taskId: place.taskId, ahead });
    // Those behind need not wait to hear whether the failure stands.
    if (!hasPassed) await queue.leave(place, false);
    const isOnSolidGround = (await place.behind?.hasLanded.promise) ?? true;
    if (!hasPassed) return isOnSolidGround;
    return isOnSolidGround && !place.lost.signal.aborted && this.#strictness === this.#parts.strictness();
  }

  async land(change: Change, signal: AbortSignal): Promise<Outcome | Superseded> {
    const { trunk, worktree, backlog, commitLocally } = this.#parts;
    const { tip } = trunk;
    await worktree.adoptBase(tip);
    const landed = await commitLocally.land(change, signal);
    if (landed.kind !== 'landed') return landed;
    let advance = { kind: 'outdated' } as Advance;
    try {
      await backlog.whileLanding(change.taskId, async () => {
        advance = await trunk.advance(landed.commit, change.taskId);
        return advance.kind === 'advanced';
      });
      trunk.endAdvance();
    } finally {
      // The commit is then folded back into the work, like one of the agent's.
      if (advance.kind !== 'advanced') worktree.base = tip;
    }
    return advance.kind === 'advanced' ? landed : advance;
  }

  async leave(hasLanded: boolean): Promise<void> {
    const place = this.#place;
    this.#place = null;
    if (place) await this.#parts.queue.leave(place, hasLanded);
  }

  async #takePlace(taskId: string): Promise<Place> {
    if (this.#place && !this.#place.lost.signal.aborted) this.#parts.queue.revise(this.#place);
    else this.#place = await this.#parts.queue.enter(taskId);
    return this.#place;
  }

  /** `null` when the place was lost while it waited for the one ahead. */
  async #parentOf(place: Place): Promise<string | null> {
    const { queue, trunk } = this.#parts;
    const candidate = queue.aheadOf(place).length > 0 ? await place.behind?.candidate.promise : null;
    if (place.lost.signal.aborted) return null;
    return candidate ? candidate() : trunk.tip;
  }
}
