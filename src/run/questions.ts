// An agent's question reaches its run through the agents' inbox. The answer comes back in the journal, which no agent
// can write.

import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { bestEffort, UserError } from '../errors.ts';
import { parseRecord } from '../formats/json.ts';
import { gist } from '../formats/wording.ts';
import { type Ask, asksAfter } from '../kernel/asks.ts';
import type { Journal, JournalEntry } from '../kernel/events.ts';
import { systemClock } from '../system/clock.ts';
import { postMessage, readMessages, removeMessage } from './inbox/agents.ts';

export const LONGEST_QUESTION = 2000;
/** Under the ten minutes that every engine allows a command. */
export const LONGEST_WAIT_MS = 9 * 60_000;
/** Not every engine reports that a command is running, so a wait must end before it could be mistaken for a hang. */
const SHARE_OF_IDLE_LIMIT = 0.75;
const LARGEST_FILE = 16_384;
const POLL_MS = 100;
const QUESTION_FILE = /^q[\da-f]{6}\.ask$/;

type Question = Omit<Ask, 'until'> & { waitMs: number };
export type AnswerListener = (taskId: string, question: string, answer: string) => void;

export const newAskId = (): string => `q${randomBytes(3).toString('hex')}`;

/** Returns a function that withdraws the question. */
export function postQuestion(inbox: string, question: Question): () => void {
  const name = `${question.askId}.ask`;
  postMessage(inbox, name, JSON.stringify(question));
  return () => removeMessage(inbox, name);
}

/** Calls `onQuestion` with each question that an agent posts, until it is closed. */
export function serveQuestions(inbox: string, onQuestion: (question: Question) => void): { close(): void } {
  const serve = () => {
    for (const { name, text } of readMessages(inbox, QUESTION_FILE, LARGEST_FILE)) {
      removeMessage(inbox, name);
      const question = questionIn(basename(name, '.ask'), parseRecord(text ?? ''));
      if (question) onQuestion(question);
    }
  };
  const timer = setInterval(() => bestEffort(serve), POLL_MS);
  return { close: () => clearInterval(timer) };
}

function questionIn(askId: string, { taskId, text, waitMs, worker }: Record<string, unknown>): Question | null {
  if (typeof text !== 'string' || text.length > LONGEST_QUESTION || typeof waitMs !== 'number' || waitMs <= 0)
    return null;
  return {
    askId,
    text,
    waitMs,
    taskId: typeof taskId === 'string' && /^T\d+$/.test(taskId) ? taskId : null,
    worker: typeof worker === 'number' ? worker : undefined,
  };
}

/** Holds a run's questions until each is answered or its time is up. */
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

  /** Asks the owner on behalf of the run itself. Resolves to `null` if no answer comes in time. */
  async ask(text: string, waitMs: number, signal: AbortSignal): Promise<string | null> {
    if (signal.aborted) return null;
    const askId = newAskId();
    const closed = new AbortController();
    let answer: string | null = null;
    this.#waiting.set(askId, (given) => {
      answer = given;
      closed.abort();
    });
    this.add({ askId, taskId: null, text: gist(text, LONGEST_QUESTION), waitMs });
    // The timer that `add` sets does not keep the process alive.
    await systemClock.sleepUntil(Infinity, AbortSignal.any([signal, closed.signal]));
    this.#waiting.delete(askId);
    return answer;
  }

  observe(entry: JournalEntry): void {
    if (entry.type === 'answered' || entry.type === 'unanswered')
      this.#waiting.get(entry.askId)?.(entry.type === 'answered' ? entry.text : null);
    this.#asks = asksAfter(this.#asks, entry);
    if (entry.type === 'run-started' && entry.header.idleTimeoutMs > 0)
      this.#longestWaitMs = Math.min(LONGEST_WAIT_MS, Math.floor(entry.header.idleTimeoutMs * SHARE_OF_IDLE_LIMIT));
  }

  add({ waitMs: wanted, ...ask }: Question): void {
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
