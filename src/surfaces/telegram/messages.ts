import { duration } from '../../formats/phrasing.ts';
import { clip } from '../../formats/text.ts';
import { gist, listed } from '../../formats/wording.ts';
import { runStatus } from '../../journal/status.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import type { RunState } from '../../kernel/state.ts';
import type { OpenQuestion } from '../../run/bot/state.ts';
import type { SubscribedRun } from '../../run/bot/subscribed-runs.ts';
import { notificationFor, titleIn } from '../../run/notify/notifications.ts';
import { inert } from '../../system/inert.ts';

/** With all that goes around it, a question still fits one message. */
const LONGEST_QUOTE = 3000;

/** One message about a run. */
export interface Letter {
  seq: number;
  text: string;
  /** Where an agent's words are. Shown as a block, they hold no link or command that a tap would follow. */
  quote?: { offset: number; length: number };
  question?: OpenQuestion;
  /** Whether it is still worth sending, when it has had to wait. */
  holds(now: RunState): boolean;
}

/** What `notify` would send for an entry, with a question set out for a reply. */
export function letterFor(entry: JournalEntry, state: RunState, { root }: SubscribedRun): Letter | null {
  const notification = notificationFor(entry, state);
  if (!notification) return null;
  const title = titleIn(root, notification.headline);
  const letter = { seq: entry.seq, holds: (now: RunState) => holds(entry, now) };
  if (entry.type === 'asked') {
    const { taskId, askId, text, until } = entry;
    const hint = `Reply to this message within ${duration(until - entry.at)}.`;
    return { ...letter, ...quoting(title, text, hint), question: { root, taskId, askId, text } };
  }
  if (entry.type !== 'parked') return { ...letter, ...quoting(title, notification.text, '') };
  const { task, reason: text, holdsUp } = entry;
  const held = holdsUp.length > 0 ? `It holds up ${listed(holdsUp)}. ` : '';
  const words = quoting(title, `${gist(task.title, 100)}\n\n${text}`, `${held}Reply to this message to answer.`);
  return { ...letter, ...words, question: { root, taskId: task.id, askId: null, text } };
}

/** For a run that died without recording its end. */
export function cutOffMessage({ root }: SubscribedRun, state: RunState): Letter {
  const { advice } = runStatus(state, { isLive: false });
  const text = [titleIn(root, 'the run was cut off.'), ...advice].join(' ');
  return { seq: Number.MAX_SAFE_INTEGER, text, holds: () => true };
}

function quoting(title: string, words: string, hint: string): Pick<Letter, 'text' | 'quote'> {
  const quote = clip(inert(words).trim(), LONGEST_QUOTE) || '…';
  return { text: `${title}\n${quote}\n${hint}`.trimEnd(), quote: { offset: title.length + 1, length: quote.length } };
}

function holds(entry: JournalEntry, now: RunState): boolean {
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
