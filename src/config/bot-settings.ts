import { join } from 'node:path';
import { parse } from 'dotenv';
import { plainText } from '../formats/text.ts';
import type { Environment } from '../system/command.ts';
import { readIfPresent } from '../system/files.ts';
import { configHome } from './project.ts';

export const BOT_VARIABLES = {
  token: 'VRALPHY_TELEGRAM_TOKEN',
  chat: 'VRALPHY_TELEGRAM_CHAT',
  apiRoot: 'VRALPHY_TELEGRAM_API_ROOT',
} as const;

/** Each is empty where it is not set. */
export type BotSettings = Record<keyof typeof BOT_VARIABLES, string>;

export function botFile(env: Environment): string {
  return join(configHome(env), 'telegram.env');
}

/** From the environment, or else the user's own file. A repository must not be able to send the token elsewhere. */
export function botSettings(env: Environment): BotSettings {
  const stored = parse(plainText(readIfPresent(botFile(env)) ?? ''));
  const read = (name: string) => (env[name] || stored[name] || '').trim();
  return { token: read(BOT_VARIABLES.token), chat: read(BOT_VARIABLES.chat), apiRoot: read(BOT_VARIABLES.apiRoot) };
}

export function isPaired({ token, chat }: BotSettings): boolean {
  return token !== '' && chat !== '';
}

/** What to redact: the token, and the part of it that is not the bot's public id. */
export function botSecrets({ token }: BotSettings): [string, string][] {
  return [token, token.replace(/^\d+:/, '')]
    .filter(({ length }) => length >= 8)
    .map((text) => [text, BOT_VARIABLES.token]);
}

/** Whether a run talks to the paired chat. The tutorial does not, nor does a run that an agent or a check starts. */
export function usesBot({ bot, env, engine }: { bot: BotSettings; env: Environment; engine?: unknown }): boolean {
  return isPaired(bot) && !env.VRALPHY_RUN_ID && !engine;
}
