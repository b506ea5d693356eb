import { randomBytes } from 'node:crypto';
import { type Bot, type BotSettings, botFile, saveSettings, usableBot } from '../../config/bot.ts';
import type { Session } from '../../config/session.ts';
import { EXIT, UserError } from '../../errors.ts';
import { type LockedBotState, lockBotState } from '../../run/bot/state.ts';
import { Client, TelegramError } from './client.ts';
import { COMMANDS, HELP } from './commands.ts';
import { asFailure, backOff, receive } from './connection.ts';

const CODE_VALID_MINUTES = 10;

/** Pairs the bot with the private chat that sends the code shown here, and saves that. */
export async function onboard(session: Session, settings: BotSettings, { savesToken }: { savesToken: boolean }) {
  const { env, view, signal } = session;
  const bot = usableBot({ ...settings, chat: '' }, env);
  const botState = await lockBotState(bot);
  if ('heldBy' in botState) {
    throw new UserError(
      `Process ${botState.heldBy} is using this bot.`,
      'End vralphy bot daemon, or wait for the run to end, and try again.',
    );
  }
  try {
    const chat = await chatWithCode(bot, botState, session);
    saveSettings({ ...settings, chat, token: savesToken ? bot.token : '' }, env);
    // Message ids are only unique within a chat, so those of the old chat are forgotten.
    if (chat !== settings.chat) botState.questions = [];
    botState.save();
    view.say('result', `Paired with chat ${chat}, and saved in ${botFile(env)}\nEvery run now reports there.`);
    const client = new Client({ ...bot, chat }, botState);
    await client.setCommands(COMMANDS, signal).catch(asFailure);
    await client.send(`This chat is now paired with vralphy.\n${HELP}`, signal).catch(asFailure);
  } finally {
    botState.release();
  }
}

async function chatWithCode(bot: Bot, botState: LockedBotState, { view, signal: interrupt }: Session): Promise<string> {
  const client = new Client(bot, botState);
  const username = await client.username(interrupt);
  const code = randomBytes(6).toString('hex');
  view.say('result', `Open https://t.me/${username}?start=${code} and press Start, or send @${username} this:`);
  view.say('result', `\n  /start ${code}\n\nThe code works once, for ${CODE_VALID_MINUTES} minutes. Waiting...`);
  const expiry = AbortSignal.timeout(CODE_VALID_MINUTES * 60_000);
  const signal = AbortSignal.any([interrupt, expiry]);
  for (let failures = 0; !signal.aborted; ) {
    const messages = await receive({ client, botState }, { waits: true }, signal).catch(asFailure);
    if (messages instanceof TelegramError) {
      if (!messages.mayRepeat && !signal.aborted) throw messages;
      await backOff(failures++, signal);
      continue;
    }
    const coded = messages.filter(({ text = '' }) => text.toLowerCase().split(/\s+/).includes(code));
    const pairing = coded.find(({ chat }) => chat.type === 'private');
    if (pairing) return String(pairing.chat.id);
    if (coded.length > 0)
      throw new UserError('The code was sent in a group, so it is void.', 'Try again, and write to the bot itself.');
  }
  const why = expiry.aborted ? 'The code has run out.' : 'Interrupted.';
  throw new UserError(`${why} Nothing was paired.`, 'For a new code: vralphy bot onboard', EXIT.failed);
}
