// Each error that an engine documents, in the event that carries it. Those that were recorded are in transcripts.test.js.

import { expect, test } from 'vitest';
import { ClaudeDecoder } from '../../src/engines/claude/decoder.ts';
import { CodexDecoder } from '../../src/engines/codex/decoder.ts';
import { OpenCodeDecoder } from '../../src/engines/opencode/decoder.ts';

function kindAfter(decoder, ...events) {
  for (const event of events) decoder.read(JSON.stringify(event), 'stdout');
  return decoder.failure?.kind;
}

const rows = (byKind) => Object.entries(byKind).flatMap(([kind, errors]) => errors.map((error) => [error, kind]));
const FAILED = { type: 'result', subtype: 'success', is_error: true };

test.each(
  rows({
    overload: [
      ['server_error', 'Failed to refresh OAuth token: usually transient, so retry or sign in again'],
      ['server_error', 'Connection lost mid-response'],
      ['server_error', 'Your computer went to sleep before a response was produced'],
      ['server_error', 'API returned an empty or malformed response'],
      ['server_error', "Couldn't connect through your proxy"],
      ['overloaded', 'Overloaded'],
      ['rate_limit', 'API Error: Server is temporarily limiting requests (not your usage limit)'],
      ['billing_error', 'spend limit unavailable'],
      ['unknown', 'API Error: AWS default-chain credential resolve timed out'],
    ],
    'usage-limit': [
      ['rate_limit', "You've hit your session limit"],
      ['rate_limit', "You've hit your weekly limit"],
      ['rate_limit', 'spend limit reached (daily; resets 2099-08-09 00:00 UTC)'],
    ],
    credit: [
      ['rate_limit', 'API Error: Usage credits required for 1M context'],
      ['rate_limit', 'spend limit reached'],
      ['billing_error', 'Credit balance is too low'],
    ],
    login: [
      ['cloud_credential_error', 'The provider refused'],
      ['unknown', 'AWS credentials expired or invalid'],
      ['unknown', 'AWS authentication failed'],
      ['unknown', 'Could not load the default credentials'],
      ['unknown', 'Could not resolve authentication method'],
      ['unknown', 'Your apiKeyHelper script is failing · you need to re-authenticate'],
      ['unknown', 'OAuth token does not meet scope requirement user:profile'],
      ['authentication_failed', 'Invalid auth token · Fix external auth token'],
      ['authentication_failed', 'OAuth token revoked'],
      ['authentication_failed', 'Login expired, though no usage limit was reached'],
    ],
    account: [
      ['invalid_request', 'Your ANTHROPIC_API_KEY belongs to a disabled organization'],
      ['unknown', 'API Error: 400 This organization has been disabled.'],
      ['authentication_failed', 'Your organization has disabled API key authentication'],
      ['oauth_org_not_allowed', 'Your organization has disabled Claude subscription access'],
      ['account_on_hold', 'On hold'],
      ['verification_required', 'Verify first'],
    ],
    settings: [
      ['server_error', 'Unable to connect to API: SSL certificate verification failed.'],
      ['server_error', 'Unable to connect to API: Self-signed certificate detected'],
      ['invalid_request', 'Invalid ANTHROPIC_CUSTOM_HEADERS · Fix the environment variable'],
      ['invalid_request', 'Invalid request header from the environment'],
      ['unknown', 'API Error: 400 context_management: Extra inputs are not permitted'],
      ['unknown', 'API Error: 400 thinking.type.enabled is not supported for this model'],
      ['unknown', 'API Error: 400 max_tokens must be greater than thinking.budget_tokens'],
      ['unknown', 'Bedrock streaming response has content-type "text/html"'],
    ],
    'unknown-model': [
      ['model_not_found', 'No such thing'],
      ['invalid_request', 'Model opsu is not a recognized model id'],
      ['invalid_request', "Model opus is restricted by your organization's settings"],
      ['invalid_request', 'Claude Opus is not available with the Claude Pro plan. Run /logout and /login.'],
    ],
    context: [
      ['invalid_request', 'Input is too long for requested model'],
      ['invalid_request', 'Context limit reached'],
      ['invalid_request', 'Error during compaction: Conversation too long'],
      ['invalid_request', 'Request too large'],
    ],
    refusal: [
      ['invalid_request', "Opus can't help with this. Start a new session to continue"],
      ['invalid_request', 'This request appears to violate our Usage Policy'],
      ['invalid_request', "Opus's safeguards flagged this message"],
    ],
    // A fresh context is the cure for these.
    crash: [
      ['max_output_tokens', 'The answer did not fit in the context window'],
      ['invalid_request', 'Image was too large'],
      ['invalid_request', 'PDF is password protected'],
      ['invalid_request', 'API Error: 400 due to tool use concurrency issues'],
    ],
  }),
)('Claude Code: %j is %s', ([error, text], kind) => {
  const said = { type: 'assistant', error, message: { content: [{ type: 'text', text }] } };
  expect(kindAfter(new ClaudeDecoder(), said, FAILED)).toBe(kind);
});

test.each(
  rows({
    login: ['gateway_signin_required', 'org_signin_ended'],
    account: ['consumer_terms_review_in_terminal', 'consumer_terms_accept_on_web'],
    overload: ['org_verify_failed', 'org_config_required_unavailable', 'remote_settings_required_unavailable'],
    settings: [
      'org_pin_api_key_conflict',
      'org_pin_mismatch',
      'org_config_refused',
      'provider_not_allowed',
      'managed_settings_invalid',
      'gateway_access_denied',
      'proxy_invalid',
      'temp_dir_unusable',
      'bypass_root',
      'shell_tool_missing',
      'cli_version_too_old',
      'sandbox_required_unavailable',
      'config_file_invalid',
    ],
  }),
)('Claude Code: a start that fails with %s is %s', (reason, kind) => {
  expect(kindAfter(new ClaudeDecoder(), { ...FAILED, startup_failure_reason: reason })).toBe(kind);
});

test.each(
  rows({
    context: ['blocking_limit', 'rapid_refill_breaker', 'prompt_too_long'],
    'usage-limit': ['five_hour_line_reached'],
    budget: ['budget_exhausted'],
    crash: ['image_error', 'model_error', 'malformed_tool_use_exhausted', 'max_turns', 'turn_setup_failed'],
  }),
)('Claude Code: a turn that ends with %s is %s', (reason, kind) => {
  expect(kindAfter(new ClaudeDecoder(), { ...FAILED, terminal_reason: reason })).toBe(kind);
});

// `codex exec` gives only the message.
test.each(
  rows({
    credit: [
      'You hit your spend cap set in your workspace. Increase your spend cap to continue.',
      'You hit your spend cap set by the owner of your workspace.',
      'Your workspace is out of credits. Add credits to continue.',
      'To use Codex with your ChatGPT plan, upgrade to Plus',
    ],
    'usage-limit': ['You’ve hit your usage limit for gpt. Switch to another model now, or try again later.'],
    overload: [
      'Selected model is at capacity. Please try a different model.',
      'request timed out',
      'Error while reading the server response: broken pipe',
      'Connection failed: error sending request',
    ],
    login: [
      'Your access token could not be refreshed because your refresh token was already used. Please log out and sign in again.',
      'Your access token could not be refreshed because you have since logged out. Please sign in again.',
    ],
    account: ['unexpected status 401 Unauthorized: Your account has been deactivated'],
    settings: ['codex-linux-sandbox was required but not provided', 'This model requires a newer version of Codex.'],
    refusal: ['This content was flagged for possible cybersecurity risk.'],
    crash: ['turn aborted. Something went wrong?', 'internal error; agent loop died unexpectedly', 'Image poisoning'],
  }),
)('Codex: %j is %s', (message, kind) => {
  expect(kindAfter(new CodexDecoder(), { type: 'turn.failed', error: { message } })).toBe(kind);
});

const apiError = (statusCode, error, message = 'It failed.') => [
  'APIError',
  { statusCode, message, responseBody: JSON.stringify({ error }) },
];

test.each(
  rows({
    login: [['ProviderAuthError'], apiError(403, { type: 'permission_error' })],
    account: [apiError(401, { code: 'account_deactivated' })],
    credit: [apiError(401, { type: 'CreditsError' }), apiError(400, { code: 'billing_hard_limit_reached' })],
    overload: [
      apiError(529, { type: 'overloaded_error' }),
      apiError(429, { type: 'rate_limit_error' }, 'Too many tokens a minute. Reduce the context length.'),
    ],
    context: [['ContextOverflowError'], apiError(413, { type: 'request_too_large' })],
    refusal: [['ContentFilterError']],
    crash: [['MessageOutputLengthError'], ['MessageAbortedError'], ['StructuredOutputError'], ['UnknownError']],
  }),
)('OpenCode: %j is %s', ([name, data], kind) => {
  expect(kindAfter(new OpenCodeDecoder(), { type: 'error', error: { name, data } })).toBe(kind);
});
