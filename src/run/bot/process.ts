import { setTimeout as sleep } from 'node:timers/promises';
import { BOT_VARIABLES, type Bot, usableBot } from '../../config/bot.ts';
import type { Setup } from '../../config/setup.ts';
import { messageOf } from '../../errors.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { mainScript } from '../../package-files.ts';
import { startInBackground } from '../../system/background.ts';
import { readBotState } from './state.ts';
import { isSubscribed, subscribe } from './subscribed-runs.ts';

/** How long to wait for the final message, since a container or a CI job may end as soon as the run does. */
const LAST_WAIT_MS = 2000;
const POLL_MS = 50;

/**
 * Starts a separate process that connects the run to the chat, so that no trouble with Telegram can affect the run.
 * Returns a function to await once the run has ended.
 */
export function startBotProcess(setup: Setup, run: Journal & { folder: RunFolder }): (() => Promise<void>) | undefined {
  try {
    const bot = usableBot(setup.bot, setup.env);
    if (!subscribe(bot, run.folder, setup.root)) return undefined;
    const args = [mainScript(), 'bot', 'daemon', '--for-run', run.folder.id];
    startInBackground({
      file: process.execPath,
      args,
      cwd: '/',
      env: { ...setup.env, [BOT_VARIABLES.token]: bot.token },
    });
    return () => awaitFinalMessage(bot, run.folder.id, setup);
  } catch (error) {
    warn(run, `Nothing goes to Telegram. ${messageOf(error)}`);
    return undefined;
  }
}

async function awaitFinalMessage(bot: Bot, runId: string, { view }: Setup): Promise<void> {
  for (let waited = 0; waited < LAST_WAIT_MS && isSubscribed(bot, runId); waited += POLL_MS) {
    const { trouble } = readBotState(bot);
    if (trouble) return view.say('warning', `The verdict may be late on Telegram. ${trouble}`);
    await sleep(POLL_MS);
  }
}
