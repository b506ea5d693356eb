import type { Message } from 'grammy/types';
import { asUserError, messageOf } from '../../errors.ts';
import { inert } from '../../system/inert.ts';
import { inParts, TelegramError } from './client.ts';
import { type CommandContext, handleMessage, type Reply } from './commands.ts';
import { asFailure, backOff, type Connection, receive } from './connection.ts';

const MOST_TRIES = 4;

/** Handles the paired chat's messages until the connection closes. Those already waiting are always handled. */
export async function listen(connection: Connection, context: CommandContext): Promise<void> {
  let isBacklog = true;
  let failures = 0;
  do {
    const messages = await receive(
      connection,
      { waits: !isBacklog },
      isBacklog ? connection.ended : connection.ending,
    ).catch(asFailure);
    if (messages instanceof TelegramError) {
      await backOff(failures++, connection.ending);
      continue;
    }
    for (const message of messages.filter(({ chat }) => String(chat.id) === connection.bot.chat))
      await reply(await outcomeOf(message, isBacklog, context), message, connection);
    isBacklog = false;
    failures = 0;
  } while (!connection.ending.aborted);
  if (isBacklog || connection.botState.trouble) return;
  connection.botState.listenedUntil = Date.now();
  connection.botState.save();
}

async function outcomeOf(
  { text, date, reply_to_message: quoted }: Message,
  isBacklog: boolean,
  context: CommandContext,
) {
  if (text === undefined) return 'Only text is understood.';
  // Telegram's dates are in whole seconds. A message that was already waiting gets the earliest time that it can have.
  const [earliest, latest] = [date * 1000, date * 1000 + 999];
  const sentAt = isBacklog ? Math.min(latest, Math.max(earliest, context.botState.listenedUntil)) : latest;
  try {
    return await handleMessage({ text, sentAt, repliesTo: quoted?.message_id }, context);
  } catch (error) {
    return `${messageOf(error)}\n${asUserError(error)?.fix ?? ''}`;
  }
}

async function reply(outcome: Reply, to: Message, { client, ending, ended }: Connection): Promise<void> {
  const isQuoted = typeof outcome !== 'string';
  const inReply = { message_id: to.message_id, allow_sending_without_reply: true };
  for (const part of inParts(inert(isQuoted ? outcome.quoted : withChatCommands(outcome)).trim())) {
    const entities = isQuoted ? [{ type: 'pre' as const, offset: 0, length: part.trimEnd().length }] : undefined;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const sent = await client.send(part, ended, { entities, reply_parameters: inReply }).catch(asFailure);
      if (!(sent instanceof TelegramError && sent.mayRepeat)) break;
      await backOff(tries, ending);
    }
  }
}

function withChatCommands(text: string): string {
  return text.replace(/\bvralphy (status|steer|resume|stop)\b/g, '/$1').replace('/stop --now', '/stop now');
}
