import type { EngineFailure, EngineFailureKind } from '../kernel/agent.ts';
import { resetTimeIn } from './reset-time.ts';

/** An error as an engine reported it. None of this is the agent's own words. */
interface ReportedError {
  message: string;
  /** The error's names and codes, from the engine or the service. */
  codes?: readonly (string | undefined)[];
  status?: number;
  retryAt?: number;
}

type Patterns = readonly (readonly [EngineFailureKind, RegExp])[];

const CODES: Patterns = [
  ['budget', /budget_exhausted|max_budget/],
  ['usage-limit', /usage_?limit/i],
  ['credit', /billing|insufficient_quota|usage_not_included/],
  ['context', /prompt_too_long|context_length|ContextOverflow|request_too_large/],
  ['refusal', /refusal|content.?filter|_policy/i],
  ['unknown-model', /model_?not_?found/i],
  ['login', /authentication|no_credential|invalid_api_key|ProviderAuth/],
];

// The first match wins, because a usage limit's message also mentions credits. The wording is read before the HTTP
// status, because both come with a 429, just as ordinary throttling does.
const WORDING: Patterns = [
  ['usage-limit', /usage limit|hit your (?!rate)[\w -]{0,20}limit|(?:hour|daily|weekly|session) limit reached/i],
  ['credit', /credit balance|out of credits|insufficient[ _](?:quota|credit|balance|funds)|^quota exceeded\./i],
  ['context', /context (?:window|length)|(?:prompt|input) is too long|input_too_large|stdin input exceeds/i],
  ['refusal', /usage polic|content policy|flagged (?:as|for|this)/i],
  ['unknown-model', /model ?not ?found|unknown model|\bmodel\b.{0,100}(?:does not exist|is not supported)/i],
  ['login', /not logged in|\/login\b|(?:log|sign)(?:ging|ing)? in again|(?:invalid|incorrect) (?:x-)?api.key/i],
  ['login', /authentication_error|token (?:has |is )?(?:expired|revoked)|missing environment variable/i],
];

const TEMPORARY_ERROR =
  /overloaded|rate.?limit|server_error|high demand|at capacity|too many requests|timed out|request_timeout|stream disconnected|connection.(?:failed|reset|refused|error)|cannot connect|\bE(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN)\b/i;

const STATED_STATUS = /(?:status:?|API Error:) (\d{3})\b/i;
const MAX_MESSAGE_LENGTH = 2000;
/** The first two refusals may only mean that a token is being renewed. */
const LOGIN_RETRIES = 2;

/** A service that asks for a longer wait than this has hit a usage limit, and is not just overloaded. */
export const LONG_WAIT_MS = 60_000;

/** An error that fits no class is a `crash`. */
export function classify(error: ReportedError): EngineFailure {
  const message = error.message.slice(0, MAX_MESSAGE_LENGTH);
  const codes = error.codes?.join(' ') ?? '';
  const kind =
    firstMatch(CODES, codes) ??
    firstMatch(WORDING, message) ??
    kindOfStatus(error.status ?? Number(STATED_STATUS.exec(message)?.[1])) ??
    (TEMPORARY_ERROR.test(`${codes} ${message}`) ? 'overload' : 'crash');
  if (kind !== 'overload' && kind !== 'usage-limit') return { kind, message };
  const now = Date.now();
  const retryAt = error.retryAt ?? resetTimeIn(message, now);
  if (retryAt === undefined) return { kind, message };
  return { kind: retryAt - now > LONG_WAIT_MS ? 'usage-limit' : kind, message, retryAt };
}

/** Whether it is futile for an engine to go on retrying, when it is at this attempt. */
export function isFutile({ kind }: EngineFailure, attempt: number): boolean {
  return kind === 'usage-limit' || (kind === 'login' && attempt > LOGIN_RETRIES);
}

function firstMatch(patterns: Patterns, text: string): EngineFailureKind | undefined {
  return patterns.find(([, pattern]) => pattern.test(text))?.[0];
}

function kindOfStatus(status: number): EngineFailureKind | undefined {
  if (status === 401 || status === 403) return 'login';
  if (status === 402) return 'credit';
  if (status === 413) return 'context';
  return status === 408 || status === 429 || status >= 500 ? 'overload' : undefined;
}
