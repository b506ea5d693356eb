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

/**
 * The classes that an error with such a code can have; the first code that matches counts. Engines use some codes for
 * several causes. The wording then chooses among the classes listed, and never gives another. The first is the default.
 */
const CODES: readonly (readonly [RegExp, EngineFailureKind[]])[] = [
  [/budget_exhausted|max_budget/, ['budget']],
  [/usage_?limit|five_hour_line/i, ['usage-limit', 'credit']],
  [/billing|insufficient_quota|usage_not_included|spend_limit|CreditsError/, ['credit', 'usage-limit', 'overload']],
  [/prompt_too_long|blocking_limit|rapid_refill|context_length|ContextOverflow|request_too_large/, ['context']],
  [/refusal|content.?filter|_policy/i, ['refusal']],
  [/model_?not_?found/i, ['unknown-model']],
  [/oauth_org_not_allowed|account_(?:on_hold|deactivated)|verification_required|consumer_terms/, ['account']],
  [/authentication|no_credential|cloud_credential|invalid_api_key|ProviderAuth|signin/, ['login', 'account']],
  [/\borg_(?:verify_failed|config_required_unavailable)|remote_settings_required/, ['overload']],
  [/\borg_|managed_settings|config_file_invalid|cli_version_too_old|bypass_root|sandbox_required/, ['settings']],
  [/provider_not_allowed|gateway_access_denied|proxy_invalid|temp_dir_unusable|shell_tool_missing/, ['settings']],
  [/rate_limit/, ['overload', 'usage-limit', 'credit']],
  [/server_error|overloaded|connection_failed|request_timeout/, ['overload', 'settings']],
  [/max_output_tokens|MessageOutputLength|max_turns|structured_output|StructuredOutput|image_error/, ['crash']],
];

// The first match wins, because a usage limit's message also mentions credits. The wording is read before the HTTP
// status, because both come with a 429, just as ordinary throttling does.
const WORDING: readonly (readonly [RegExp, EngineFailureKind])[] = [
  [/not your usage limit|another .{0,20}process is refreshing|spend limit unavailable/i, 'overload'],
  [/credential resolve timed out/i, 'overload'],
  [/(?:spend limit|out of extra usage).{0,40}\bresets\b/i, 'usage-limit'],
  [/spend (?:cap|limit)|usage credits required|to use codex with your chatgpt plan/i, 'credit'],
  [/usage limit|hit your (?!rate)[\w -]{0,20}limit|(?:hour|daily|weekly|session) limit reached/i, 'usage-limit'],
  [/credit balance|out of credits|insufficient[ _](?:quota|credit|balance|funds)|^quota exceeded\./i, 'credit'],
  [/context (?:window|length|limit)|(?:prompt|input|conversation)(?: is)? too long/i, 'context'],
  [/request too large|input_too_large|stdin input exceeds/i, 'context'],
  [/usage polic|content policy|flagged (?:as|for|this)|can.t help with this/i, 'refusal'],
  [/thinking\.\S+ is not supported|max_tokens must be greater|extra inputs are not permitted/i, 'settings'],
  [
    /certificate (?:verification failed|detected|error)|response has content-type|requires a newer version/i,
    'settings',
  ],
  [
    /invalid (?:\w+_CUSTOM_HEADERS|request header)|`anthropic-beta` header|codex-linux-sandbox was required/i,
    'settings',
  ],
  [
    /model ?not ?found|unknown model|issue with the selected model|not available with the .{0,30}plan/i,
    'unknown-model',
  ],
  [/\bmodel\b.{0,100}(?:does not exist|is not supported|is not a recognized|is restricted by)/i, 'unknown-model'],
  [/organi[sz]ation has (?:been )?disabled|disabled organi[sz]ation|has been (?:deactivated|suspended)/i, 'account'],
  [/not logged in|\/login\b|(?:log|sign)(?:ging|ing)? in again|(?:invalid|incorrect) (?:x-)?api.key/i, 'login'],
  [/authentication(?:_error| failed| method)|failed to authenticate|re-authenticate|invalid auth token/i, 'login'],
  [/(?:token|credentials) (?:has |is |have )?(?:expired|revoked)|could not load .{0,20}credentials/i, 'login'],
  [/missing environment variable|does not meet scope requirement/i, 'login'],
];

const TEMPORARY_ERROR =
  /overloaded|rate.?limit|server_error|high demand|at capacity|too many requests|timed out|stream disconnected|reading the server response|connection.(?:failed|reset|refused|error|lost|closed)|(?:cannot|unable to) connect|\bE(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT|AI_AGAIN)\b/i;

const STATED_STATUS = /(?:status:?|API Error:) (\d{3})\b/i;
const MAX_MESSAGE_LENGTH = 2000;
/** The first two refusals may only mean that a token is being renewed. */
const LOGIN_RETRIES = 2;

/** A service that asks for a longer wait than this has hit a usage limit, and is not just overloaded. */
export const LONG_WAIT_MS = 60_000;

/** An error that fits no class is a `crash`. */
export function classify(error: ReportedError): EngineFailure {
  const message = error.message.slice(0, MAX_MESSAGE_LENGTH);
  const kind = kindOf({ ...error, message });
  if (kind !== 'overload' && kind !== 'usage-limit') return { kind, message };
  const now = Date.now();
  const retryAt = error.retryAt ?? resetTimeIn(message, now);
  if (retryAt === undefined) return { kind, message };
  return { kind: retryAt - now > LONG_WAIT_MS ? 'usage-limit' : kind, message, retryAt };
}

/** Whether it is futile for an engine to go on retrying, when it is at this attempt. */
export function isFutile({ kind }: EngineFailure, attempt: number): boolean {
  return ['usage-limit', 'account'].includes(kind) || (kind === 'login' && attempt > LOGIN_RETRIES);
}

function kindOf({ message, codes = [], status }: ReportedError): EngineFailureKind {
  const possible = CODES.find(([pattern]) => pattern.test(codes.join(' ')))?.[1] ?? [];
  const worded = WORDING.find(([pattern]) => pattern.test(message))?.[1];
  if (possible[0]) return worded && possible.includes(worded) ? worded : possible[0];
  return (
    worded ??
    kindOfStatus(status ?? Number(STATED_STATUS.exec(message)?.[1])) ??
    (TEMPORARY_ERROR.test(message) ? 'overload' : 'crash')
  );
}

function kindOfStatus(status: number): EngineFailureKind | undefined {
  if (status === 401 || status === 403) return 'login';
  if (status === 402) return 'credit';
  if (status === 413) return 'context';
  return status === 408 || status === 429 || status >= 500 ? 'overload' : undefined;
}
