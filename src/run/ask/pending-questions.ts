import { UserError } from '../../errors.ts';
import { type Ask, asksAfter } from '../../kernel/asks.ts';
import type { Journal, JournalEntry } from '../../kernel/events.ts';

/** Under the ten minutes that every engine allows a command. */
export const LONGEST_WAIT_MS = 9 * 60_000;
/** Not every engine says that a command is running, so a wait must end before it could be taken for a hang. */
const SHARE_OF_IDLE_LIMIT = 0.75;

export type Question = Omit<Ask, 'until'> & { waitMs: number };

/** Where a run holds its agents' questions until each is answered or its time is up. */
export class AskDesk {
  /** Writes an answer under its task, while a build holds the plan. */
  keep: ((taskId: string, question: string, answer: string) => void) | null = null;
  readonly #journal: Journal;
  #asks: Ask[] = [];
  #longestWaitMs = LONGEST_WAIT_MS;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  hear(entry: JournalEntry): void {
    this.#asks = asksAfter(this.#asks, entry);
    if (entry.type === 'run-started' && entry.header.idleTimeoutMs > 0)
      this.#longestWaitMs = Math.min(LONGEST_WAIT_MS, Math.floor(entry.header.idleTimeoutMs * SHARE_OF_IDLE_LIMIT));
  }

  take({ waitMs: wanted, ...ask }: Question): void {
    const waitMs = Math.min(wanted, this.#longestWaitMs);
    const { askId, worker } = ask;
    this.#journal.record({ type: 'asked', ...ask, until: Date.now() + waitMs });
    setTimeout(() => this.#find(askId) && this.#journal.record({ type: 'unanswered', askId, worker }), waitMs).unref();
  }

  answer({ askId, text, by }: { askId: string; text: string; by: string }): string {
    const ask = this.#find(askId);
    if (!ask) throw noLongerWaiting();
    const { taskId, worker } = ask;
    if (taskId) this.keep?.(taskId, ask.text, text);
    this.#journal.record({ type: 'answered', askId, text, by, worker });
    return `The agent${taskId ? ` on ${taskId}` : ''} has your answer.`;
  }

  #find(id: string): Ask | undefined {
    return this.#asks.find(({ askId }) => askId === id);
  }
}

export function noLongerWaiting(): UserError {
  return new UserError(
    'No agent is waiting for that answer any more.',
    'vralphy status shows the open questions, and vralphy steer reaches the next brief.',
  );
}
