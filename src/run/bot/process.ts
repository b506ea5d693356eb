import { setTimeout as sleep } from 'node:timers/promises';
import { type Bot, usableBot } from '../../config/bot.ts';
import { BOT_VARIABLES } from '../../config/bot-settings.ts';
import type { Setup } from '../../config/setup.ts';
import { messageOf } from '../../errors.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { mainScript } from '../../package-files.ts';
import { startInBackground } from '../../system/background.ts';
import { readBotState } from './state.ts';
import { isSubscribed, subscribe } from './subscribed-runs.ts';

/** For the verdict to get out before a container or a CI job ends with the run. */
const LAST_WAIT_MS = 2000;
const LOOK_EVERY_MS = 50;

/**
 * Has a process of its own keep a run that has begun in touch with the chat, so that no trouble with Telegram can
 * reach the run. Returns what to await once the run has ended.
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
    return () => seeOff(bot, run.folder.id, setup);
  } catch (error) {
    warn(run, `Nothing goes to Telegram. ${messageOf(error)}`);
    return undefined;
  }
}

async function seeOff(bot: Bot, runId: string, { view }: Setup): Promise<void> {
  for (let waited = 0; waited < LAST_WAIT_MS && isSubscribed(bot, runId); waited += LOOK_EVERY_MS) {
    const { trouble } = readBotState(bot);
    if (trouble) return view.say('warning', `The verdict may be late on Telegram. ${trouble}`);
    await sleep(LOOK_EVERY_MS);
  }
}
