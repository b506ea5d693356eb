import { join } from 'node:path';
import { parse } from 'dotenv';
import { plainText } from '../formats/text.ts';
import type { Environment } from '../system/command.ts';
import { readUnlessHidden } from '../system/files.ts';
import { findProgram } from '../system/which.ts';
import { type Channel, urlVariableOf, WEBHOOKS } from './notify.ts';
import { configHome } from './project.ts';

/** A shorter path is not redacted by itself, since it could match ordinary text. */
const SECRET_PATH_CHARS = 12;

export const DESKTOP_PROGRAM = process.platform === 'darwin' ? 'osascript' : 'notify-send';

/**
 * From variable names to URLs. It has every variable that may hold one, set or not, so that all are hidden from agents.
 */
export type WebhookUrls = ReadonlyMap<string, string>;

export function webhookUrls(channels: readonly Channel[], env: Environment): WebhookUrls {
  const named = channels.flatMap(({ channel, variable }) => (channel === 'desktop' ? [] : variable));
  const stored = named.length > 0 ? parse(plainText(readUnlessHidden(secretsFile(env)) ?? '')) : {};
  const names = [...WEBHOOKS.map(urlVariableOf), ...named];
  return new Map(names.map((name) => [name, (env[name] || stored[name] || '').trim()]));
}

/** What to redact, each with its variable: a URL, and its path alone, which is the secret part. */
export function secretsIn(urls: WebhookUrls): [string, string][] {
  return [...urls].flatMap(([name, url]) => {
    if (!URL.canParse(url)) return [];
    const path = new URL(url).pathname.slice(1);
    return [url, ...(path.length >= SECRET_PATH_CHARS ? [path] : [])].map((text): [string, string] => [text, name]);
  });
}

/** Why nothing can be sent on a channel, or `null` when it is usable. */
export function channelProblem({ channel, variable }: Channel, urls: WebhookUrls, env: Environment): string | null {
  if (channel === 'desktop') return findProgram(DESKTOP_PROGRAM, env) ? null : `${DESKTOP_PROGRAM} is not installed`;
  const url = urls.get(variable);
  if (!url) return `${variable} is not set, in the environment or in ${secretsFile(env)}`;
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? null : `${variable} is not a URL that starts with https://`;
}

function secretsFile(env: Environment): string {
  return join(configHome(env), 'secrets.env');
}
