import { gist } from '../formats/wording.ts';
import { type Journal, note } from '../kernel/events.ts';

/** What a run has learned of the user's commit hooks. All its workers share it. */
export class CommitRules {
  /** The hooks refuse every commit on the branch, so the commits that skip them are not made either. */
  isBranchClosed = false;
  readonly #journal: Journal;
  readonly #forMessages = new Set<string>();
  #hasReworded = false;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** The rules that messages have broken, in the hooks' words and newest first. */
  get forMessages(): string[] {
    return [...this.#forMessages].reverse();
  }

  learn(rule: string): void {
    this.#forMessages.add(rule);
  }

  /** The user is told only of the first. */
  noteRewording(rule: string, accepted: string): void {
    const subject = gist(accepted.split('\n', 1)[0] ?? '', 100);
    if (!this.#hasReworded) note(this.#journal, `Reworded a commit message as "${subject}" for a git hook: ${rule}`);
    this.#hasReworded = true;
  }
}
