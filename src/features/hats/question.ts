import { gist } from '../../formats/wording.ts';
import { LONGEST_QUESTION, newAskId } from '../../run/ask/channel.ts';
import type { Run } from '../../run/run.ts';
import { systemClock } from '../../system/clock.ts';

/** Puts a hat's question to the owner. `null` when no answer comes in time. */
export async function askOwner(run: Run, text: string, waitMs: number, signal: AbortSignal): Promise<string | null> {
  if (signal.aborted) return null;
  const askId = newAskId();
  const closed = new AbortController();
  let answer: string | null = null;
  run.listeners.push((entry) => {
    if (entry.type === 'answered' && entry.askId === askId) answer = entry.text;
    if ((entry.type === 'answered' || entry.type === 'unanswered') && entry.askId === askId) closed.abort();
  });
  run.asks.take({ askId, taskId: null, text: gist(text, LONGEST_QUESTION), waitMs });
  // The desk's own timer does not keep the process alive.
  await systemClock.sleepUntil(Infinity, AbortSignal.any([signal, closed.signal]));
  return answer;
}
