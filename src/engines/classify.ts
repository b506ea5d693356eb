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

type Signs = readonly (readonly [EngineFailureKind, RegExp])[];

const CODES: Signs = [
  ['budget', /budget_exhausted|max_budget/],
  ['usage-limit', /usage_?limit/i],
  ['credit', /billing|insufficient_quota|usage_not_included/],
  ['context', /prompt_too_long|context_length|ContextOverflow|request_too_large/],
  ['refusal', /refusal|content.?filter|_policy/i],
  ['unknown-model', /model_?not_?found/i],
  ['login', /authentication|no_credential|invalid_api_key|ProviderAuth/],
];

// The first match wins: a usage limit's message offers credits, and both come with the status of mere throttling.
const WORDING: Signs = [
  ['usage-limit', /usage limit|hit your (?!rate)[\w -]{0,20}limit|(?:hour|daily|weekly|session) limit reached/i],
  ['credit', /credit balance|out of credits|insufficient[ _](?:quota|credit|balance|funds)|^quota exceeded\./i],
  ['context', /context (?:window|length)|(?:prompt|input) is too long|input_too_large|stdin input exceeds/i],
  ['refusal', /usage polic|content policy|flagged (?:as|for|this)/i],
  ['unknown-model', /model ?not ?found|unknown model|\bmodel\b.{0,100}(?:does not exist|is not supported)/i],
  ['login', /not logged in|\/login\b|(?:log|sign)(?:ging|ing)? in again|(?:invalid|incorrect) (?:x-)?api.key/i],
  ['login', /authentication_error|token (?:has |is )?(?:expired|revoked)|missing environment variable/i],
];

const PASSING_TROUBLE =
  /overloaded|rate.?limit|server_error|high demand|at capacity|too many requests|timed out|request_timeout|stream disconnected|connection.(?:failed|reset|refused|error)|cannot connect|\bE(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN)\b/i;

const STATED_STATUS = /(?:status:?|API Error:) (\d{3})\b/i;
const LONGEST_MESSAGE = 2000;
/** The first two refusals may only mean that a token is being renewed. */
const LOGIN_RETRIES = 2;

/** A stated wait beyond this is a limit to sit out, and not a busy moment. */
export const LONG_WAIT_MS = 60_000;

/** An error that fits no class is a `crash`. */
export function classify(error: ReportedError): EngineFailure {
  const message = error.message.slice(0, LONGEST_MESSAGE);
  const codes = error.codes?.join(' ') ?? '';
  const kind =
    firstSign(CODES, codes) ??
    firstSign(WORDING, message) ??
    kindOfStatus(error.status ?? Number(STATED_STATUS.exec(message)?.[1])) ??
    (PASSING_TROUBLE.test(`${codes} ${message}`) ? 'overload' : 'crash');
  if (kind !== 'overload' && kind !== 'usage-limit') return { kind, message };
  const now = Date.now();
  const retryAt = error.retryAt ?? resetTimeIn(message, now);
  if (retryAt === undefined) return { kind, message };
  return { kind: retryAt - now > LONG_WAIT_MS ? 'usage-limit' : kind, message, retryAt };
}

/** Whether an engine that is retrying for the `attempt`th time would go on in vain. */
export function isHopeless({ kind }: EngineFailure, attempt: number): boolean {
  return kind === 'usage-limit' || (kind === 'login' && attempt > LOGIN_RETRIES);
}

function firstSign(signs: Signs, text: string): EngineFailureKind | undefined {
  return signs.find(([, pattern]) => pattern.test(text))?.[0];
}

function kindOfStatus(status: number): EngineFailureKind | undefined {
  if (status === 401 || status === 403) return 'login';
  if (status === 402) return 'credit';
  if (status === 413) return 'context';
  return status === 408 || status === 429 || status >= 500 ? 'overload' : undefined;
}
