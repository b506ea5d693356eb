import { followRun } from '../../journal/follow.ts';
import { INITIAL_STATE, reduce } from '../../kernel/state.ts';
import { type SubscribedRun, unsubscribe } from '../../run/bot/subscribed-runs.ts';
import { TelegramError } from './client.ts';
import { asFailure, backOff, type Line } from './connection.ts';
import { cutOffMessage, type Letter, letterFor } from './messages.ts';

const NEWS_KEEPS_MS = 24 * 3_600_000;

/** Tells the chat of a run, from where the last poller left off, until all is told or the line ends. */
export async function announce(run: SubscribedRun, line: Line): Promise<void> {
  const { botState, ending } = line;
  let state = INITIAL_STATE;
  let failures = 0;
  const due: Letter[] = [];
  const add = (letter: Letter | null) => letter && letter.seq > (botState.sent[run.id] ?? 0) && due.push(letter);

  /** It returns at a failure, so that the journal is read again before the next try. */
  async function sendDue(): Promise<void> {
    for (let letter = due[0]; letter && !ending.aborted; letter = due[0]) {
      if (letter.holds(state) && !(await deliver(letter, run.id, line))) return backOff(failures++, ending);
      failures = 0;
      due.shift();
    }
  }

  const isNews = () => Date.now() - state.lastEventAt < NEWS_KEEPS_MS;
  for await (const entries of followRun(run, true, ending)) {
    for (const entry of entries) {
      state = reduce(state, entry);
      add(letterFor(entry, state, run));
    }
    if (isNews()) await sendDue();
  }
  if (!state.stop) add(cutOffMessage(run, state));
  while (due.length > 0 && isNews() && !ending.aborted) await sendDue();
  if (!ending.aborted) unsubscribe(line.bot, run.id);
}

/** `false` if it surely did not arrive. Telegram cannot be asked about one that may have, so that one is let go. */
async function deliver({ seq, text, quote, question }: Letter, runId: string, line: Line): Promise<boolean> {
  const { client, botState, ending, ended } = line;
  // A request that can be repeated goes first, so that an outage of any kind costs no message.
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
