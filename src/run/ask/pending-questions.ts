import { UserError } from '../../errors.ts';
import { gist } from '../../formats/wording.ts';
import { type Ask, asksAfter } from '../../kernel/asks.ts';
import type { Journal, JournalEntry } from '../../kernel/events.ts';
import { systemClock } from '../../system/clock.ts';
import { LONGEST_QUESTION, newAskId, type Question } from './channel.ts';

/** Under the ten minutes that every engine allows a command. */
export const LONGEST_WAIT_MS = 9 * 60_000;
/** Not every engine says that a command is running, so a wait must end before it could be taken for a hang. */
const SHARE_OF_IDLE_LIMIT = 0.75;

export type AnswerListener = (taskId: string, question: string, answer: string) => void;

/** Where a run holds its agents' questions until each is answered or its time is up. */
export class PendingQuestions {
  readonly #journal: Journal;
  readonly #onAnswer: AnswerListener | undefined;
  /** For the questions that the run itself is waiting on, by id. */
  readonly #waiting = new Map<string, (answer: string | null) => void>();
  #asks: Ask[] = [];
  #longestWaitMs = LONGEST_WAIT_MS;

  constructor(journal: Journal, onAnswer?: AnswerListener) {
    this.#journal = journal;
    this.#onAnswer = onAnswer;
  }

  /** Puts a question of the run's own to the owner. Resolves to `null` if no answer comes in time. */
  async ask(text: string, waitMs: number, signal: AbortSignal): Promise<string | null> {
    if (signal.aborted) return null;
    const askId = newAskId();
    const closed = new AbortController();
    let answer: string | null = null;
    this.#waiting.set(askId, (given) => {
      answer = given;
      closed.abort();
    });
    this.take({ askId, taskId: null, text: gist(text, LONGEST_QUESTION), waitMs });
    // The timer that `take` sets does not keep the process alive.
    await systemClock.sleepUntil(Infinity, AbortSignal.any([signal, closed.signal]));
    this.#waiting.delete(askId);
    return answer;
  }

  hear(entry: JournalEntry): void {
    if (entry.type === 'answered' || entry.type === 'unanswered')
      this.#waiting.get(entry.askId)?.(entry.type === 'answered' ? entry.text : null);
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
    if (taskId) this.#onAnswer?.(taskId, ask.text, text);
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
