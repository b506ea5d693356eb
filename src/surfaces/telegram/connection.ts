import type { Message } from 'grammy/types';
import type { Bot } from '../../config/bot.ts';
import type { LockedBotState } from '../../run/bot/state.ts';
import { type Client, LONG_POLL_SECONDS, pause, TelegramError } from './client.ts';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
/** Telegram keeps an update for a day, and after a week without any it starts numbering them anew. */
const UPDATE_IDS_VALID_MS = 2 * 24 * 3_600_000;
/** Prevents a busy loop if the server answers a long poll at once. */
const EMPTY_POLL_PAUSE_MS = 100;

/** Everything that the one process that polls the bot needs. */
export interface Connection {
  bot: Bot;
  client: Client;
  botState: LockedBotState;
  /** Aborts when the process should start no new request. */
  ending: AbortSignal;
  /** Aborts a little later, which leaves time for a message that is on its way. */
  ended: AbortSignal;
}

/** The next messages, from any chat. They are saved as received first, so that none runs twice after a crash. */
export async function receive(
  { client, botState }: Pick<Connection, 'client' | 'botState'>,
  { waits }: { waits: boolean },
  signal: AbortSignal,
): Promise<Message[]> {
  const { lastUpdate } = botState;
  const offset = lastUpdate && Date.now() - lastUpdate.at < UPDATE_IDS_VALID_MS ? lastUpdate.id + 1 : undefined;
  const updates = await client.updates(offset, waits ? LONG_POLL_SECONDS : 0, signal);
  const last = updates.at(-1);
  if (last) {
    botState.lastUpdate = { id: last.update_id, at: Date.now() };
    botState.save();
  } else if (waits) await pause(EMPTY_POLL_PAUSE_MS, signal);
  return updates.flatMap(({ message }) => message ?? []);
}

/** Waits longer after each failure in a row. */
export function backOff(failures: number, signal: AbortSignal): Promise<void> {
  return pause(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures), signal);
}

/** For a `catch`. A failed request, which the bot's state already records, is returned. Any other error is thrown. */
export function asFailure(error: unknown): TelegramError {
  if (error instanceof TelegramError) return error;
  throw error;
}
