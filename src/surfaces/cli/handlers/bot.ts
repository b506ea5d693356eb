import { password } from '@inquirer/prompts';
import { BOT_VARIABLES, botFile, botSettings, isPaired, isReadableByOthers, pairedBot } from '../../../config/bot.ts';
import { findProject } from '../../../config/project.ts';
import type { Session } from '../../../config/session.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { pollingProcess, readBotState } from '../../../run/bot/state.ts';
import { subscribedRuns } from '../../../run/bot/subscribed-runs.ts';
import { Client, TelegramError } from '../../telegram/client.ts';
import { asFailure } from '../../telegram/connection.ts';
import { onboard } from '../../telegram/onboard.ts';
import { serveForRun, serveProject } from '../../telegram/serve.ts';
import { cancelled } from '../../terminal/dialogue.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import type { Handler } from '../context.ts';
import { sessionOf } from './session.ts';

const TIMEOUT_MS = 15_000;

/** For a command that sends or receives as the bot's owner, which an agent inside a run must not do. */
function asOwner(would: string, act: (session: Session) => Promise<void>): Handler {
  return async (context) => {
    const session = sessionOf(context);
    if (session.env.VRALPHY_RUN_ID)
      throw new UserError('The bot cannot be used from inside a run.', 'To put a question: vralphy ask "question"');
    if (context.flags.dryRun) say('result', `Would ${would}.`);
    else await act(session);
  };
}

export const onboardCommand = asOwner('show a code, and pair the chat that sends it', async (session) => {
  const settings = botSettings(session.env);
  const token = await tokenFor(session, settings.token);
  await onboard(session, { ...settings, token }, { savesToken: session.flags.saveToken !== false });
});

export const testCommand = asOwner('send a message to the paired chat', async ({ env, signal }) => {
  const bot = pairedBot(env);
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  await new Client(bot, readBotState(bot)).send('A test from vralphy.', AbortSignal.any([signal, timeout]));
  say('result', `Sent a message to chat ${bot.chat}.`);
});

export const daemonCommand = asOwner('serve the paired chat until interrupted', (session) => {
  const { forRun } = session.flags;
  const bot = pairedBot(session.env);
  return typeof forRun === 'string'
    ? serveForRun(bot, session, forRun)
    : serveProject(bot, session, findProject(session.cwd).root);
});

export const statusCommand: Handler = async ({ flags }) => {
  const { env } = process;
  const status = isPaired(botSettings(env)) ? await readStatus(env) : null;
  if (isReadableByOthers(env)) say('warning', `Other users can read the token. Run: chmod 600 ${botFile(env)}`);
  if (flags.json) sayJson({ paired: status !== null, ...status });
  else if (!status) say('result', 'No Telegram bot is paired, or its token is not set. Run: vralphy bot onboard');
  else {
    const rows = [
      ['Bot', status.problem ?? `@${status.username}`],
      ['Chat', status.chat],
      ['Token', `from ${status.tokenFrom}`],
      ['Listening', status.poller ? `process ${status.poller}` : 'nobody, until a run or vralphy bot daemon starts'],
      ['Runs', status.runs.map(({ id, root }) => `${id} in ${root}`).join('\n') || 'none to report on'],
    ];
    say('result', table(rows));
  }
  return status?.problem ? EXIT.failed : EXIT.ok;
};

async function readStatus(env: Session['env']) {
  const bot = pairedBot(env);
  const records = readBotState(bot);
  const poller = pollingProcess(bot);
  const pollerProblem = poller === null ? null : records.trouble;
  const name = await new Client(bot, records).username(AbortSignal.timeout(TIMEOUT_MS)).catch(asFailure);
  return {
    username: name instanceof TelegramError ? null : name,
    problem: name instanceof TelegramError ? `${name.message} ${name.fix}` : pollerProblem,
    chat: bot.chat,
    tokenFrom: env[BOT_VARIABLES.token] ? BOT_VARIABLES.token : botFile(env),
    poller,
    runs: subscribedRuns(bot).map(({ id, root }) => ({ id, root })),
  };
}

/** There is no flag for the token, which would leave it in the shell's history and the list of processes. */
async function tokenFor({ env, dialogue, signal }: Session, known: string): Promise<string> {
  if (known && (!dialogue || env[BOT_VARIABLES.token])) return known;
  const how = 'Send /newbot to @BotFather in Telegram, which gives you a token.';
  if (!dialogue) throw new UserError('The bot has no token.', `${how} Set ${BOT_VARIABLES.token}, or use a terminal.`);
  say('note', how);

  const message = known ? 'Token (Enter keeps the saved one):' : 'Token:';
  const typed = await password({ message, mask: true }, { output: process.stderr, signal }).catch(cancelled);
  return typed.trim() || known;
}
