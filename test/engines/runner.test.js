import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { writeFiles } from '../support/scratch.js';
import { emit, run, standIn } from './stand-in.js';

const FOR_EVER = 'exec sleep 600';
const result = (fields) => ({ type: 'result', subtype: 'success', is_error: false, result: 'ok', ...fields });
const message = (id, block, usage) => ({ type: 'assistant', message: { id, content: [block], usage } });
const bash = (command) =>
  message(command, { type: 'tool_use', name: 'Bash', input: { command } }, { input_tokens: 600 });
const retry = (fields) => ({ type: 'system', subtype: 'api_retry', attempt: 1, error_status: 529, ...fields });
const step = (reason, cost = 0.5) => ({ type: 'step_finish', part: { reason, cost, tokens: { input: 100 } } });
const log = (fields) => `echo 'timestamp=0 level=INFO run=1 ${fields}' >&2\n`;

afterEach(() => void vi.useRealTimers());

/** Runs a stand-in whose timers jump ahead by `ms` once it has shown some activity. */
async function runAndSkip(name, script, ms, options) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'], shouldAdvanceTime: true });
  const place = standIn(name, script);
  const skips = [];
  async function skip() {
    await new Promise((resolve) => setImmediate(resolve));
    await vi.advanceTimersByTimeAsync(ms);
    options?.afterSkip?.(place);
  }
  const result = await run(name, place, { onActivity: () => void skips.push(skip()), ...options });
  // None may outlive the fake clock.
  await Promise.all(skips);
  return result;
}

describe('starting', () => {
  test('a large prompt arrives whole on stdin, through the wrapper, with the variables of both sides', async () => {
    const place = standIn('claude', 'cat > prompt; echo "$WRAPPED $VRALPHY_ROLE $CLAUDE_CODE_MAX_RETRIES"');
    const prompt = 'é "$x" `y`\n'.repeat(30_000);
    const wrap = async (command) => ({ ...command, env: { ...command.env, WRAPPED: 'wrapped' } });

    const { text } = await run('claude', place, {
      prompt,
      wrap,
      call: { env: { ...place.env, VRALPHY_ROLE: 'build' } },
    });

    expect(readFileSync(join(place.cwd, 'prompt'), 'utf8')).toBe(prompt);
    expect(text).toBe('wrapped build 3');
  });

  test('a missing engine says how to install it', async () => {
    const place = standIn('claude', '');
    const { failure } = await run('codex', { ...place, env: { PATH: join(place.cwd, 'bin') } });
    expect(failure).toMatchObject({ kind: 'no-start', fix: expect.stringContaining('@openai/codex') });
  });

  test('an engine that dies at once shows its complaint, without colour or routine log lines', async () => {
    const script = `${log('message=init')}printf '\\033[91mError:\\033[0m bad config\\n' >&2; exit 1`;
    const { failure } = await run('opencode', standIn('opencode', script));
    expect(failure).toMatchObject({ kind: 'no-start', message: 'opencode exited with code 1.\nError: bad config' });
  });

  test('a complaint at the start is classified', async () => {
    const { failure } = await run('codex', standIn('codex', 'echo "Error: input_too_large" >&2; exit 1'));
    expect(failure.kind).toBe('context');
  });

  test('with nothing left to spend, nothing starts', async () => {
    const place = standIn('claude', 'touch started');
    const { failure } = await run('claude', place, { call: { remaining: { usd: 0, tokens: null } } });
    expect(failure.kind).toBe('budget');
    expect(existsSync(join(place.cwd, 'started'))).toBe(false);
  });
});

describe('judging', () => {
  const prose = 'API Error: 429. You have hit your usage limit. Not logged in.';
  const unknown = { costUsd: null, tokens: null };

  test.each([
    ['no output', '', ''],
    ['plain text', `echo "${prose}"`, prose],
    ['JSON of another form', 'echo \'{"answer":42}\'', '{"answer":42}'],
    ['a minimal result', emit(result({ result: prose })), prose],
    ['a result among broken lines', `echo '{"type":"assis'; echo null\n${emit(result())}echo '[' >&2`, 'ok'],
    ['an error on stderr alone', `${emit(result())}echo '{"type":"error"}' >&2`, 'ok'],
  ])('exit 0 with %s is no failure', async (_, script, text) => {
    expect(await run('claude', standIn('claude', script))).toEqual({ failure: null, text, usage: unknown, denied: [] });
  });

  test.each([
    ['claude', result({ is_error: true, api_error_status: 529 }), 'overload'],
    ['claude', result({ is_error: true, result: 'Invalid API key · Please run /login' }), 'login'],
    ['claude', result({ is_error: true, result: 'Claude AI usage limit reached|1900000000' }), 'usage-limit'],
    ['claude', { type: 'rate_limit_event', rate_limit_info: { status: 'rejected' } }, 'usage-limit'],
    ['claude', { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } }, 'overload'],
    ['codex', { type: 'error', message: 'Something new' }, 'no-start'],
    ['opencode', step('content-filter'), 'refusal'],
  ])('%s with exit 0 and %j fails', async (name, event, kind) => {
    expect((await run(name, standIn(name, emit(event)))).failure.kind).toBe(kind);
  });

  test("a crash after some work is a crash, whatever the agent's words or its commands' errors", async () => {
    const script = `${emit(message('a', { type: 'text', text: prose }))}echo "${prose}" >&2; exit 3`;
    expect(await run('claude', standIn('claude', script))).toMatchObject({ failure: { kind: 'crash' }, text: prose });
  });

  test('a failing exit after a good result is a crash', async () => {
    expect((await run('claude', standIn('claude', `${emit(result())}exit 1`))).failure.kind).toBe('crash');
  });

  test('everything reported is redacted, and activity is one line with relative paths', async () => {
    const denial = { tool_name: 'Bash', tool_input: { command: 'curl hunter2' } };
    const events = emit(bash('cat CWD/a\n\thunter2'), result({ result: 'hunter2', permission_denials: [denial] }));
    const place = standIn('claude', `{\n${events}} | sed "s|CWD|$PWD|g"`);
    const activity = [];

    const outcome = await run('claude', place, {
      redact: (text) => text.replaceAll('hunter2', '***'),
      onActivity: (text) => activity.push(text),
    });

    expect(outcome).toMatchObject({ text: '***', denied: ['curl ***'] });
    expect(activity).toEqual(['running cat a ***']);
  });
});

describe('ending', () => {
  test('an engine that lingers after its result is ended, and the result stands', async () => {
    const outcome = await runAndSkip('claude', emit(bash('ls'), result()) + FOR_EVER, 11_000);
    expect(outcome).toMatchObject({ failure: null, text: 'ok' });
  });

  test('work after a result is waited for, and its own result counts', async () => {
    const script = `${emit(result(), bash('ls'))}until [ -e go ]; do sleep 0.02; done\n${emit(result({ result: 'second' }))}`;
    const afterSkip = ({ cwd }) => writeFiles(cwd, { go: '' });
    expect(await runAndSkip('claude', script, 60_000, { afterSkip })).toMatchObject({ failure: null, text: 'second' });
  });

  test('silence is a hang', async () => {
    const { failure } = await runAndSkip('claude', emit(bash('ls')) + FOR_EVER, 121_000, { idleMs: 120_000 });
    expect(failure).toEqual({ kind: 'hang', message: 'claude made no progress for 2m.' });
  });

  test('steady work still meets the overall limit', async () => {
    const { failure } = await run('claude', standIn('claude', 'while echo busy; do sleep 0.02; done'), {
      timeoutMs: 300,
    });
    expect(failure).toEqual({ kind: 'hang', message: 'claude did not finish within 0.3s.' });
  });

  test('endless retries are not progress', async () => {
    const script = `while true; do\n${emit(retry())}sleep 0.02; done`;
    expect((await runAndSkip('claude', script, 20_000, { idleMs: 120_000 })).failure.kind).toBe('overload');
  });

  test.each([
    ['claude', retry({ attempt: 3, error_status: 401 }), 'login'],
    ['claude', retry({ error_status: 429, retry_delay_ms: 3_600_000 }), 'usage-limit'],
    ['codex', { type: 'error', message: 'Reconnecting... 3/5 (unexpected status 401 Unauthorized)' }, 'login'],
  ])('%s is not left to retry after %j', async (name, event, kind) => {
    expect((await run(name, standIn(name, emit(event) + FOR_EVER))).failure.kind).toBe(kind);
  });

  test('OpenCode is not left to sit out a long Retry-After', async () => {
    const script =
      log('message=created id=ses_1') + log('message="stream error" session.id=ses_1 error.error="Slow down"');
    const { failure } = await runAndSkip('opencode', script + FOR_EVER, 61_000);
    expect(failure).toEqual({ kind: 'overload', message: 'Slow down' });
  });

  describe.each([
    ['opencode', log('message=evaluated permission=bash pattern="npm test"')],
    ['codex', emit({ type: 'item.started', item: { type: 'command_execution', command: 'npm test' } })],
  ])('a silent command on %s', (name, started) => {
    const limits = { idleMs: 30_000, call: { commandTimeoutMs: 200_000 } };

    test('may outlast the idle limit', async () => {
      const afterSkip = ({ cwd }) => writeFiles(cwd, { go: '' });
      const script = `${started}until [ -e go ]; do sleep 0.02; done`;
      expect((await runAndSkip(name, script, 150_000, { ...limits, afterSkip })).failure).toBeNull();
    });

    test('but not its own', async () => {
      expect((await runAndSkip(name, started + FOR_EVER, 210_000, limits)).failure.kind).toBe('hang');
    });
  });

  test('a stopped Claude gets SIGINT, so its cost is still known', async () => {
    const farewell = result({ is_error: true, terminal_reason: 'aborted_tools', total_cost_usd: 0.25 });
    const script = `bye() {\n${emit(farewell)}exit 0; }\ntrap bye INT\n${emit(bash('ls'))}while true; do sleep 0.02; done`;
    const stop = new AbortController();

    const outcome = await run('claude', standIn('claude', script), {
      signal: stop.signal,
      onActivity: () => stop.abort(),
    });

    expect(outcome).toMatchObject({ failure: { kind: 'aborted' }, usage: { costUsd: 0.25 } });
  });
});

describe('spending', () => {
  test('tokens are counted once for each message, and end the call at the limit', async () => {
    const place = standIn('claude', emit(bash('a'), bash('a'), bash('b')) + FOR_EVER);
    const seen = [];

    const { failure } = await run('claude', place, {
      call: { remaining: { usd: null, tokens: 1000 } },
      onUsage: ({ tokens }) => seen.push(tokens),
    });

    expect(failure.kind).toBe('budget');
    expect(seen).toEqual([600, 1200]);
  });

  test('an answer that crosses the limit as it finishes is kept', async () => {
    const call = { remaining: { usd: 0.1, tokens: null } };
    expect((await run('opencode', standIn('opencode', emit(step('stop'))), { call })).failure).toBeNull();
  });

  test("OpenCode's cost of 0 is an unknown cost", async () => {
    const { usage } = await run('opencode', standIn('opencode', emit(step('stop', 0))));
    expect(usage).toEqual({ costUsd: null, tokens: 100 });
  });

  test("OpenCode's subagents count against the budget, those that were cut short too", async () => {
    const exported = `[ "$1" = export ] && echo '{"info":{"cost":2,"tokens":{"input":7}},"messages":[{"cut' && exit\n`;
    const task = { type: 'tool_use', part: { tool: 'task', state: { metadata: { sessionId: 'ses_2' } } } };
    const script =
      exported + log('message=created id=ses_3 parentID=ses_1') + emit(task, step('tool-calls')) + FOR_EVER;

    const outcome = await run('opencode', standIn('opencode', script), {
      call: { remaining: { usd: 1, tokens: null } },
    });

    expect(outcome).toMatchObject({ failure: { kind: 'budget' }, usage: { costUsd: 4.5, tokens: 114 } });
  });
});
