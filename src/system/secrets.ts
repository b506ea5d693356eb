// Tells secret values from ordinary settings by their names, and replaces them in text.

import { escape, unescape } from 'node:querystring';
import { parse } from 'dotenv';
import { escapeRegExp } from '../formats/escape-regexp.ts';
import type { Environment } from './command.ts';

const MIN_LENGTH = 8;
/** A longer value is distinctive, even if it is made of words. */
const LONGEST_PLAIN = 14;
/** A line of a key file, which output may show apart from the others. */
const KEY_LINE = /^[\w+/=-]{32,}$/gm;

const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|WEBHOOK|(TOKEN|(API|ACCESS|PRIVATE)KEY)S?(_|\d|$)|(^|_)(KEYS?|PASS|PAT|AUTH|AUTHORIZATION|SALT|PEPPER|COOKIE|DSN|JWT|BEARER)(_|\d|$)|_PWD$/;
/** Names of variables that describe a secret without being one, such as `TOKEN_FILE`. */
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|EMAIL|HOST|DOMAIN|TYPE|METHOD|MODE|PROVIDER|ALGORITHM|PREFIX|TTL|ISSUER|AUDIENCE|HEADER|SCOPES?|REALM|REGION|BUCKET|ARN|(CLIENT|TENANT|PROJECT|APP)_ID|(CALLBACK|REDIRECT|BASE|ISSUER|JWKS|VAULT|AUTH)_(UR[LI]|ENDPOINT))$|PUBLIC|PUBLISHABLE|^GIT_CONFIG_KEY_/;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/g;
const URL_TOKEN = /:\/\/([^\s:/@]{20,})[:@]/g;
/** A secret parameter in a query string or a connection string. */
const PARAMETER = /[?&; ][\w-]{0,20}(?:password|pwd|secret|token|key|sig)=([^\s&;]+)/gi;

const PATH = /^(~|\.{1,2}|[A-Za-z]:)[\\/]|^\/[a-z\d._-]+(\/|$)|^\/(Users|Volumes|Library|Applications)\//;
const KEY_FILE = /^[\w./-]+\.(pem|key|crt|pub|p8|p12|pfx|jks|json|txt|ya?ml)$/;
const PLAIN_URL = /^\w+:\/\/[^/@?]*(\/[a-z./_-]*(\d[a-z./_-]*)?)?$/;
const PLACEHOLDER = /^(\$\{.*\}|\$[A-Z_]+|<.*>|\{\{.*\}\}|[\d.]{1,11})$/;
/** What a sample says in place of a value. A new project's `.env` and `.env.example` often share it. */
const ASKS_TO_BE_REPLACED =
  /(^|[ :_-])((change|replace)[ _-]?(me|this|it|with|in)\d*|your|placeholder|example|not[ _-](for|in)[ _-]prod[a-z]*|x{6,})([ _-]|$)/i;
const FOR_DEVELOPMENT = /(^|[ _-])(dev|development|local|test|testing|dummy|fake|sample)[ _-]/i;
/** `name: value`, `name = "value"` or the like, as JSON, YAML, TOML and INI files have it. */
const SETTING = /(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s,{[]+))/g;
const NETRC_PASSWORD = /\b(password)[ \t]+(\S+)/g;
const LONGEST_WORD = 16;
const WORD = /^([A-Z]?[a-z]*|[A-Z]+|[a-z]{3,}([A-Z][a-z]{2,})+|([A-Z][a-z]{2,})+)$/;

/** The secret values in an environment and in `.env` files, each with the name of its variable. */
export function knownSecrets(env: Environment, dotenvTexts: string[]): Map<string, string> {
  const sources = [env, ...dotenvTexts.map((text) => parse(text))];
  const secrets = new Map<string, string>();
  for (const [name, value = ''] of sources.flatMap((source) => Object.entries(source))) {
    for (const secret of candidates(name, value.trim()).filter(isDistinctive)) {
      if (!secrets.has(secret)) secrets.set(secret, name);
    }
  }
  return secrets;
}

/**
 * The secret values in a settings file of any format. Such a file also has labels and names under keys such as `password`,
 * so a value that is made of words does not count.
 */
export function secretsInSettings(text: string): [string, string][] {
  return [...text.matchAll(SETTING), ...text.matchAll(NETRC_PASSWORD)].flatMap(([, name = '', ...forms]) => {
    // By itself, `key` is usually the key of a map or a cache.
    if (/^keys?$/i.test(name)) return [];
    return [...knownSecrets({ [name]: forms.find(Boolean) }, [])].filter(([value]) => !isWords(value));
  });
}

/** Redacts only the lines that `after` adds, so that a key which the user wrote in `before` does not look like an edit. */
export function redactAdded(redact: (text: string) => string, before: string, after: string): string {
  const kept = new Set(before.split('\n'));
  const redacted = redact(after).split('\n');
  const lines = after.split('\n');
  // A secret of several lines was replaced, so the lines no longer pair up.
  if (redacted.length !== lines.length) return redacted.join('\n');
  return lines.map((line, at) => (kept.has(line) ? line : redacted[at])).join('\n');
}

/** Replaces each secret, as it is or as JSON or a URL would spell it, with `[redacted NAME]`. */
export function redactor(secrets: ReadonlyMap<string, string>): (text: string) => string {
  const names = new Map([...secrets].flatMap(([value, name]) => spellings(value).map((form) => [form, name] as const)));
  if (names.size === 0) return (text) => text;
  // Longest first, since one secret may begin with another.
  const forms = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(forms.map(escapeRegExp).join('|'), 'g');
  return (text) => text.replace(pattern, (form) => `[redacted ${names.get(form)}]`);
}

function candidates(name: string, value: string): string[] {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
  const named = SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words) && !PLAIN_URL.test(value);
  const whole = named ? [value, value.replace(/^(Bearer|Basic) /i, ''), ...(value.match(KEY_LINE) ?? [])] : [];
  const embedded = [URL_PASSWORD, URL_TOKEN, PARAMETER].flatMap((pattern) => [...value.matchAll(pattern)]);
  return [...whole, ...embedded.flatMap(([, part = '']) => [part, unescape(part)])];
}

/** Whether a value is unlikely to turn up in ordinary text, which redacting it would mangle. */
export function isDistinctive(value: string): boolean {
  if (value.length < MIN_LENGTH || [PATH, KEY_FILE, PLACEHOLDER, ASKS_TO_BE_REPLACED].some((kind) => kind.test(value)))
    return false;
  if (FOR_DEVELOPMENT.test(value) && isWords(value)) return false;
  return value.length > LONGEST_PLAIN || !value.split(/[ _.-]/).every((word) => WORD.test(word));
}

/** Whether a value is only words, such as `xoxb-my-bot-token`. */
export function isWords(value: string): boolean {
  return value.split(/[ _./-]/).every((word) => word.length <= LONGEST_WORD && WORD.test(word));
}

/** The ways in which a text may hold a value. An engine's events are JSON, and what they quote is often JSON too. */
export function spellings(value: string): string[] {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  return [value, inJson(value), inJson(inJson(value)), inJson(value).replaceAll('/', '\\/'), escape(value)];
}
