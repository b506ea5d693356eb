import type { Message } from 'grammy/types';
import { asUserError, messageOf } from '../../errors.ts';
import { inert } from '../../system/inert.ts';
import { inParts, TelegramError } from './client.ts';
import { type Desk, obey, type Reply } from './commands.ts';
import { asFailure, backOff, type Line, receive } from './connection.ts';

const MOST_TRIES = 4;

/** Obeys the paired chat until the line ends. What had been waiting is dealt with even if it ends at once. */
export async function listen(line: Line, desk: Desk): Promise<void> {
  let isBacklog = true;
  let failures = 0;
  do {
    const messages = await receive(line, { waits: !isBacklog }, isBacklog ? line.ended : line.ending).catch(asFailure);
    if (messages instanceof TelegramError) {
      await backOff(failures++, line.ending);
      continue;
    }
    for (const message of messages.filter(({ chat }) => String(chat.id) === line.bot.chat))
      await reply(await outcomeOf(message, isBacklog, desk), message, line);
    isBacklog = false;
    failures = 0;
  } while (!line.ending.aborted);
  if (isBacklog || line.botState.trouble) return;
  line.botState.listenedUntil = Date.now();
  line.botState.save();
}

async function outcomeOf({ text, date, reply_to_message: quoted }: Message, isBacklog: boolean, desk: Desk) {
  if (text === undefined) return 'Only text is understood.';
  // A date is in whole seconds. A message that was already waiting is taken to be as old as it can be.
  const [earliest, latest] = [date * 1000, date * 1000 + 999];
  const sentAt = isBacklog ? Math.min(latest, Math.max(earliest, desk.botState.listenedUntil)) : latest;
  try {
    return await obey({ text, sentAt, repliesTo: quoted?.message_id }, desk);
  } catch (error) {
    return `${messageOf(error)}\n${asUserError(error)?.fix ?? ''}`;
  }
}

async function reply(outcome: Reply, to: Message, { client, ending, ended }: Line): Promise<void> {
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
