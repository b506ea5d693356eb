import { gist } from '../../documents/wording.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { LONGEST_QUESTION, newAskId } from '../ask/channel.ts';
import type { Run } from '../run/run.ts';

/** Puts a hat's question to the owner. `null` when no answer comes in time. */
export function askOwner(run: Run, question: string, waitMs: number, signal: AbortSignal): Promise<string | null> {
  if (signal.aborted) return Promise.resolve(null);
  const askId = newAskId();
  return new Promise((resolve) => {
    // The desk's own timer does not keep the process alive.
    const alive = setInterval(() => {}, waitMs);
    const settle = (answer: string | null) => {
      clearInterval(alive);
      signal.removeEventListener('abort', giveUp);
      resolve(answer);
    };
    const giveUp = () => settle(null);
    signal.addEventListener('abort', giveUp);
    run.listeners.push((entry: JournalEntry) => {
      if (entry.type === 'answered' && entry.askId === askId) settle(entry.text);
      if (entry.type === 'unanswered' && entry.askId === askId) giveUp();
    });
    run.asks.take({ askId, taskId: null, text: gist(question, LONGEST_QUESTION), waitMs });
  });
}
