import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Bot } from '../../config/bot.ts';
import { readStored, writeWhole } from '../../system/files.ts';
import { acquireLock, lockHolder } from '../../system/lock.ts';

const MOST_KEPT = 500;

/** `askId` is `null` for a question that parked its task. */
export interface OpenQuestion {
  root: string;
  /** The `--plan` that its task needs, if any. */
  plan?: string;
  taskId: string | null;
  askId: string | null;
  text: string;
}

interface SentQuestion extends OpenQuestion {
  messageId: number;
}

/** What one polling process saves for the next, so that no message is sent twice and no command runs twice. */
export interface BotState {
  /** The last update that was received, and when. */
  lastUpdate: { id: number; at: number } | null;
  /** Any message that has not been received yet was sent after this time. */
  listenedUntil: number;
  /** By run, the last journal entry that was sent. */
  sent: Record<string, number>;
  questions: SentQuestion[];
  /** Telegram has asked for no request before this time. */
  quietUntil: number;
  /** Why the last request failed, if it did. */
  trouble: string | null;
}

/** The bot's state, with the lock on it. Telegram lets only one process poll a bot at a time. */
export interface LockedBotState extends BotState {
  save(): void;
  release(): void;
}

const fileOf = ({ folder }: Bot) => join(folder, 'ledger.json');

export function readBotState(bot: Bot): BotState {
  const blank = { lastUpdate: null, listenedUntil: 0, sent: {}, questions: [], quietUntil: 0, trouble: null };
  return { ...blank, ...readStored<BotState>(fileOf(bot)) };
}

export function pollingProcess({ folder }: Bot): number | null {
  return lockHolder(folder);
}

export async function lockBotState(bot: Bot): Promise<LockedBotState | { heldBy: number }> {
  mkdirSync(bot.folder, { recursive: true, mode: 0o700 });
  const lock = await acquireLock(bot.folder);
  if ('heldBy' in lock) return lock;
  const botState: LockedBotState = {
    ...readBotState(bot),
    ...lock,
    save() {
      const sent = Object.fromEntries(Object.entries(botState.sent).slice(-MOST_KEPT));
      writeWhole(fileOf(bot), JSON.stringify({ ...botState, sent, questions: botState.questions.slice(-MOST_KEPT) }));
    },
  };
  return botState;
}
