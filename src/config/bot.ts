import { mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'dotenv';
import writeFileAtomic from 'write-file-atomic';
import { UserError } from '../errors.ts';
import { plainText } from '../formats/text.ts';
import type { Environment } from '../system/command.ts';
import { readUnlessHidden } from '../system/files.ts';
import { configHome, stateHome } from './project.ts';

export const BOT_VARIABLES = {
  token: 'VRALPHY_TELEGRAM_TOKEN',
  chat: 'VRALPHY_TELEGRAM_CHAT',
  apiRoot: 'VRALPHY_TELEGRAM_API_ROOT',
} as const;

const PUBLIC_API = 'https://api.telegram.org';
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Each is empty where it is not set. */
export type BotSettings = Record<keyof typeof BOT_VARIABLES, string>;

export function botFile(env: Environment): string {
  return join(configHome(env), 'telegram.env');
}

/** From the environment, or else the user's own file. A repository must not be able to send the token elsewhere. */
export function botSettings(env: Environment): BotSettings {
  const stored = parse(plainText(readUnlessHidden(botFile(env)) ?? ''));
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

/** Bot settings that have been validated. */
export interface Bot extends BotSettings {
  /** The folder of the bot's state, which all of this user's runs share. */
  folder: string;
}

/** Validates the settings. No error quotes a value, since the token may have been put in the wrong place. */
export function usableBot({ token, chat, apiRoot }: BotSettings, env: Environment): Bot {
  const where = `Fix it in the environment or in ${botFile(env)}`;
  const [, id] = /^(\d+):[\w-]+$/.exec(token) ?? [];
  if (!id) throw new UserError('That is not a bot token.', 'One looks like 123456:AbC-dEf, and comes from @BotFather.');
  if (!/^(-?\d+)?$/.test(chat)) throw new UserError(`${BOT_VARIABLES.chat} is not a chat's number.`, where);
  const root = (apiRoot || PUBLIC_API).replace(/\/+$/, '');
  const url = URL.canParse(root) ? new URL(root) : null;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && LOOPBACK.test(url.hostname)))
    throw new UserError(`${BOT_VARIABLES.apiRoot} must start with https://, or with http:// on this machine.`, where);
  return { token, chat, apiRoot: root, folder: join(stateHome(env), 'telegram', id) };
}

export function pairedBot(env: Environment): Bot {
  const settings = botSettings(env);
  if (isPaired(settings)) return usableBot(settings, env);
  if (settings.chat)
    throw new UserError('The bot has no token.', `Set ${BOT_VARIABLES.token}, or run: vralphy bot onboard`);
  throw new UserError('No Telegram bot is paired.', 'Pair one with: vralphy bot onboard');
}

export function saveSettings(settings: BotSettings, env: Environment): void {
  const keys = Object.keys(BOT_VARIABLES) as (keyof BotSettings)[];
  const lines = keys.filter((key) => settings[key]).map((key) => `${BOT_VARIABLES[key]}=${settings[key]}\n`);
  mkdirSync(dirname(botFile(env)), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(botFile(env), lines.join(''), { mode: 0o600 });
}

export function isReadableByOthers(env: Environment): boolean {
  return ((statSync(botFile(env), { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0;
}
