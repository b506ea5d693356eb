// A question goes to the run through the agents' inbox. Its answer comes back in the journal, which no agent can write.

import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { parseRecord } from '../../formats/json.ts';
import type { Ask } from '../../kernel/asks.ts';
import { postMessage, readMessages, removeMessage } from '../inbox/agents.ts';

export const LONGEST_QUESTION = 2000;
const LARGEST_FILE = 16_384;
const POLL_MS = 100;
const QUESTION_FILE = /^q[\da-f]{6}\.ask$/;

export type Question = Omit<Ask, 'until'> & { waitMs: number };

export const newAskId = (): string => `q${randomBytes(3).toString('hex')}`;

/** Returns a function that takes the question back. */
export function postQuestion(inbox: string, question: Question): () => void {
  const name = `${question.askId}.ask`;
  postMessage(inbox, name, JSON.stringify(question));
  return () => removeMessage(inbox, name);
}

/** Passes on each question that agents post, until it is closed. */
export function serveQuestions(inbox: string, take: (question: Question) => void): { close(): void } {
  const serve = () => {
    for (const { name, text } of readMessages(inbox, QUESTION_FILE, LARGEST_FILE)) {
      removeMessage(inbox, name);
      const question = questionIn(basename(name, '.ask'), parseRecord(text ?? ''));
      if (question) take(question);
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
