import { duration } from '../../formats/phrasing.ts';
import { clip } from '../../formats/text.ts';
import { gist, listed } from '../../formats/wording.ts';
import { runStatus } from '../../journal/status.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import type { OpenQuestion } from '../../run/bot/state.ts';
import type { SubscribedRun } from '../../run/bot/subscribed-runs.ts';
import { notificationFor, titleFor } from '../../run/notify/notifications.ts';
import { inert } from '../../system/inert.ts';

/** Leaves room for the title and the hint, so that a question fits in one message. */
const LONGEST_QUOTE = 3000;

/** One message about a run. */
export interface RunMessage {
  seq: number;
  text: string;
  /** The part that an agent wrote. It is shown as a block, so that no link or command in it can be tapped. */
  quote?: { offset: number; length: number };
  question?: OpenQuestion;
  /** Whether a message that was delayed is still true, given the run's state by now. */
  isCurrent(now: RunState): boolean;
}

/** The entry's notification as a chat message. A question is worded so that the user can reply to it. */
export function messageFor(entry: JournalEntry, state: RunState, { root }: SubscribedRun): RunMessage | null {
  const notification = notificationFor(entry, state);
  if (!notification) return null;
  const title = titleFor(root, notification.headline);
  const message = { seq: entry.seq, isCurrent: (now: RunState) => isCurrent(entry, now) };
  if (entry.type === 'asked') {
    const { taskId, askId, text, until } = entry;
    const hint = `Reply to this message within ${duration(until - entry.at)}.`;
    return {
      ...message,
      ...quoting(title, text, hint),
      question: { root, plan: state.header?.planFlag, taskId, askId, text },
    };
  }
  if (entry.type !== 'parked') return { ...message, ...quoting(title, notification.text, '') };
  const { task, reason: text, holdsUp } = entry;
  const held = holdsUp.length > 0 ? `It holds up ${listed(holdsUp)}. ` : '';
  const words = quoting(title, `${gist(task.title, 100)}\n\n${text}`, `${held}Reply to this message to answer.`);
  return { ...message, ...words, question: { root, plan: state.header?.planFlag, taskId: task.id, askId: null, text } };
}

/** For a run that died without recording its end. */
export function cutOffMessage({ root }: SubscribedRun, state: RunState): RunMessage {
  const { advice } = runStatus(state, { isLive: false });
  const text = [titleFor(root, 'the run was cut off.'), ...advice].join(' ');
  return { seq: Number.MAX_SAFE_INTEGER, text, isCurrent: () => true };
}

function quoting(title: string, words: string, hint: string): Pick<RunMessage, 'text' | 'quote'> {
  const quote = clip(inert(words).trim(), LONGEST_QUOTE) || '…';
  return { text: `${title}\n${quote}\n${hint}`.trimEnd(), quote: { offset: title.length + 1, length: quote.length } };
}

function isCurrent(entry: JournalEntry, now: RunState): boolean {
  switch (entry.type) {
    case 'asked':
      return entry.until > Date.now() && now.asks.some(({ askId }) => askId === entry.askId);
    case 'parked':
      return now.parked.some(({ task, reason }) => task.id === entry.task.id && reason === entry.reason);
    case 'waiting':
      return entry.until > Date.now() && now.waiting !== null;
    case 'paused':
      return now.isPaused && now.stop === null;
    default:
      return true;
  }
}
