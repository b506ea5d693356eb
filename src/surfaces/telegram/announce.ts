import { followRun } from '../../journal/follow.ts';
import { INITIAL_STATE, reduce } from '../../kernel/state.ts';
import { type SubscribedRun, unsubscribe } from '../../run/bot/subscribed-runs.ts';
import { TelegramError } from './client.ts';
import { asFailure, backOff, type Connection } from './connection.ts';
import { cutOffMessage, messageFor, type RunMessage } from './messages.ts';

const TOO_OLD_MS = 24 * 3_600_000;

/** Sends a run's messages, from where the last poller left off, until all are sent or the connection closes. */
export async function announce(run: SubscribedRun, connection: Connection): Promise<void> {
  const { botState, ending } = connection;
  let state = INITIAL_STATE;
  let failures = 0;
  const due: RunMessage[] = [];
  const add = (message: RunMessage | null) =>
    message && message.seq > (botState.sent[run.id] ?? 0) && due.push(message);

  /** Returns at the first failure, so that the journal is read again before the next try. */
  async function sendDue(): Promise<void> {
    for (let message = due[0]; message && !ending.aborted; message = due[0]) {
      if (message.isCurrent(state) && !(await deliver(message, run.id, connection))) return backOff(failures++, ending);
      failures = 0;
      due.shift();
    }
  }

  const isRecent = () => Date.now() - state.lastEventAt < TOO_OLD_MS;
  for await (const entries of followRun(run, true, ending)) {
    for (const entry of entries) {
      state = reduce(state, entry);
      add(messageFor(entry, state, run));
    }
    if (isRecent()) await sendDue();
  }
  if (!state.stop) add(cutOffMessage(run, state));
  while (due.length > 0 && isRecent() && !ending.aborted) await sendDue();
  if (!ending.aborted) unsubscribe(connection.bot, run.id);
}

/**
 * Returns `false` only if the message surely did not arrive. Telegram cannot be asked whether one did, so a doubtful
 * one is not sent again.
 */
async function deliver(
  { seq, text, quote, question }: RunMessage,
  runId: string,
  connection: Connection,
): Promise<boolean> {
  const { client, botState, ending, ended } = connection;
  // A harmless request goes first, so that an outage is found before a message can be lost to it.
  if ((await client.username(ending).catch(asFailure)) instanceof TelegramError) return false;
  const before = botState.sent[runId] ?? 0;
  botState.sent[runId] = seq;
  botState.save();
  const sent = await client
    .send(text, ended, {
      entities: quote && [{ type: 'pre', ...quote }],
      reply_markup: question && { force_reply: true },
    })
    .catch(asFailure);
  const mustRepeat = sent instanceof TelegramError && sent.mayRepeat;
  if (mustRepeat) botState.sent[runId] = before;
  if (question && 'message_id' in sent) botState.questions.push({ ...question, messageId: sent.message_id });
  botState.save();
  return !mustRepeat;
}
