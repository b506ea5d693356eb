import { escape, unescape } from 'node:querystring';
import { parse } from 'dotenv';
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
  /_(FILE|PATH|DIR|SOCK|NAME|USER|USERNAME|EMAIL|HOST|DOMAIN|TYPE|METHOD|MODE|PROVIDER|ALGORITHM|PREFIX|TTL)$|PUBLIC|PUBLISHABLE|^GIT_CONFIG_KEY_/;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/g;
const URL_TOKEN = /:\/\/([^\s:/@]{20,})[:@]/g;
/** A secret parameter in a query string or a connection string. */
const PARAMETER = /[?&; ][\w-]{0,20}(?:password|pwd|secret|token|key|sig)=([^\s&;]+)/gi;

const PATH = /^(~|\.{1,2}|[A-Za-z]:)[\\/]|^\/[a-z\d._-]+(\/|$)|^\/(Users|Volumes|Library|Applications)\//;
const KEY_FILE = /^[\w./-]+\.(pem|key|crt|pub|p8|p12|pfx|jks|json|txt|ya?ml)$/;
const PLAIN_URL = /^\w+:\/\/[^/@?]*(\/[a-z./_-]*(\d[a-z./_-]*)?)?$/;
const PLACEHOLDER = /^(\$\{.*\}|\$[A-Z_]+|<.*>|\{\{.*\}\}|[\d.]{1,11})$/;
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

/** Replaces each secret, as it is or as JSON or a URL would spell it, with `[redacted NAME]`. */
export function redactor(secrets: ReadonlyMap<string, string>): (text: string) => string {
  const names = new Map([...secrets].flatMap(([value, name]) => encodings(value).map((form) => [form, name] as const)));
  if (names.size === 0) return (text) => text;
  // Longest first, since one secret may begin with another.
  const forms = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(forms.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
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
function isDistinctive(value: string): boolean {
  if (value.length < MIN_LENGTH || [PATH, KEY_FILE, PLACEHOLDER].some((kind) => kind.test(value))) return false;
  return value.length > LONGEST_PLAIN || !value.split(/[ _.-]/).every((word) => WORD.test(word));
}

/** An engine's events are JSON, and what they quote is often JSON too. */
function encodings(value: string): string[] {
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  return [value, inJson(value), inJson(inJson(value)), inJson(value).replaceAll('/', '\\/'), escape(value)];
}
