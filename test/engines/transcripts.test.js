import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { engineNamed } from '../../src/engines/registry.ts';
import { run, standIn } from './stand-in.js';

const FOLDER = fileURLToPath(new URL('../fixtures/transcripts', import.meta.url));
const RECORDED_AT = Date.UTC(2027, 0, 2, 2, 40);

const ok = (text, more) => ({ failure: null, text, ...more });
const fails = (kind, more) => ({ failure: { kind, ...more } });
const spent = (costUsd, tokens) => ({ usage: { costUsd: costUsd && expect.closeTo(costUsd, 6), tokens } });

const OUTCOMES = {
  claude: {
    'fail-400-credit-balance': fails('credit', { fix: expect.stringContaining('credit') }),
    'fail-400-other': fails('no-start', { message: 'API Error: 400 something odd' }),
    'fail-400-prompt-too-long': fails('context'),
    'fail-401-api-key': fails('login'),
    'fail-401-oauth': fails('login'),
    'fail-403': fails('login'),
    'fail-404-unknown-model': fails('unknown-model'),
    'fail-429': fails('overload'),
    'fail-429-long-retry-after': fails('overload'),
    'fail-500': fails('overload'),
    'fail-529': fails('overload'),
    'fail-auto-mode-unavailable': fails('crash'),
    'fail-connection-dropped': fails('overload'),
    'fail-connection-refused': fails('overload'),
    'fail-max-budget': { ...fails('budget'), ...spent(0.015, 3150) },
    'fail-max-output-tokens': fails('crash'),
    'fail-max-turns': fails('crash'),
    'fail-no-credentials': fails('login', { fix: expect.stringContaining('claude auth login') }),
    'fail-no-response': fails('overload'),
    'fail-refusal': fails('refusal'),
    'fail-resume-unknown-session': fails('no-start'),
    'fail-sandbox-unavailable': fails('settings', { message: expect.stringContaining('Sandbox required') }),
    'fail-stream-stall': fails('overload'),
    'fail-structured-output-retries': fails('crash'),
    'fail-usage-limit-five-hour': fails('usage-limit', { retryAt: expect.any(Number) }),
    'fail-usage-limit-weekly': fails('usage-limit', { retryAt: 1799123947_000 }),
    'hang-background-task-then-sigterm': ok('ok'),
    'signal-sigint': { ...fails('crash'), ...spent(0.005, 1050) },
    'signal-sigterm': { ...fails('crash'), ...spent(null, 1001) },
    'success-after-429-retry': ok('ok'),
    'success-after-compaction': ok('ok'),
    'success-fallback-overloaded': ok('ok'),
    'success-fallback-unrequested': ok('ok'),
    'success-permission-denied': ok('Push was denied.', { denied: ['git push origin main'] }),
    'success-slash-command-no-turn': ok(''),
    'success-structured-output': ok('{"done":true}'),
    'success-structured-output-missing': ok('no tool'),
    'success-subagent': ok('Done.', spent(0.015, 4200)),
    'success-subagent-background-two-results': ok('main done', { usage: { costUsd: 0.02 } }),
    'success-subagent-failed': ok('main done'),
    'success-tool-use': ok('Done.', spent(0.025, 5250)),
    'success-usage-warning': ok('ok'),
  },
  codex: {
    'denied-default-read-only': ok('finished', { denied: expect.arrayContaining(['git add -A && git commit -m esc']) }),
    'denied-git-commit-no-event': ok('done'),
    'fail-401': fails('login'),
    'fail-429-retry-after': fails('overload'),
    'fail-500': fails('overload'),
    'fail-503': fails('overload'),
    'fail-context': fails('context'),
    'fail-insufficient-quota': fails('credit'),
    'fail-missing-env-key': fails('login'),
    'fail-model-404': fails('unknown-model'),
    'fail-no-credentials': fails('login'),
    'fail-prompt-too-large': fails('no-start'),
    'fail-refused-bounded': fails('overload'),
    'fail-stream-cut': fails('overload'),
    'fail-usage-limit': fails('usage-limit', { retryAt: expect.any(Number) }),
    'fail-usage-limit-other-day': fails('usage-limit', { retryAt: new Date(2027, 0, 6, 10, 47).getTime() }),
    'hang-429-retry-after-3600': fails('overload'),
    'hang-refused': fails('overload'),
    'hang-stall': fails('overload'),
    'recovered-after-stall': ok('done'),
    'success-subagent': ok('done'),
    'success-tools': ok('Committed.', { ...spent(null, 4200), denied: [] }),
    'unfinished-command': ok('done'),
    'unknown-model-warning': ok('done'),
  },
  opencode: {
    'denied-ask-ends-run': ok('', { denied: ['/outside/steps.json'] }),
    'denied-push': ok('done', { denied: ['git -C . push origin HEAD', 'git push origin HEAD'] }),
    'fail-401': fails('login'),
    'fail-429-retry-after': fails('overload', { retryAt: RECORDED_AT + 3000 }),
    'fail-500': fails('overload'),
    'fail-503': fails('overload'),
    'fail-context': fails('context'),
    'fail-insufficient-quota': fails('credit'),
    'fail-missing-api-key': fails('login'),
    'fail-model-404': fails('unknown-model'),
    'fail-no-credentials': fails('no-start'),
    'fail-refused': fails('overload'),
    'fail-stream-cut': fails('overload'),
    'fail-unknown-model': fails('no-start'),
    'fail-usage-limit': fails('usage-limit', { retryAt: 1798869600_000 }),
    'recovered-context-exit-1': ok('finished'),
    'success-plan-denials-subagent': ok('after', { denied: ['other.txt', 'echo x > viash.txt'] }),
    'success-tools': ok('Committed.', spent(0.00848, 4200)),
  },
};

const LIMIT_MS = 200_000;

/** What the engine did after its last line. */
function endingOf(transcript) {
  if (transcript.startsWith('hang-')) return 'touch hanging; exec sleep 600';
  if (transcript === 'signal-sigterm') return 'exit 143';
  return /^fail-|exit-1$/.test(transcript) ? 'exit 1' : 'exit 0';
}

/** The limit is reached only once the whole transcript has been printed. */
async function runPastLimit(name, place) {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'], now: RECORDED_AT, shouldAdvanceTime: true });
  const running = run(name, place, name === 'claude' ? { timeoutMs: LIMIT_MS } : { idleMs: LIMIT_MS });
  await expect.poll(() => existsSync(`${place.cwd}/hanging`)).toBe(true);
  await vi.advanceTimersByTimeAsync(2 * LIMIT_MS);
  return running;
}

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: RECORDED_AT }));
afterEach(() => void vi.useRealTimers());

describe.each(Object.entries(OUTCOMES))('%s', (name, outcomes) => {
  const pathOf = (transcript) => `${FOLDER}/${name}/${transcript}.jsonl`;

  test('every transcript has an expected outcome', () => {
    const recorded = readdirSync(`${FOLDER}/${name}`).map((file) => file.replace('.jsonl', ''));
    expect(Object.keys(outcomes).sort()).toEqual(recorded.sort());
  });

  test.each(Object.entries(outcomes))('%s', async (transcript, outcome) => {
    const script = `[ "$1" = export ] && exit 1\ncat transcript\n${endingOf(transcript)}`;
    const place = standIn(name, script, { transcript: readFileSync(pathOf(transcript)) });

    expect(await (transcript.startsWith('hang-') ? runPastLimit : run)(name, place)).toMatchObject(outcome);
  });

  test('an event with any one field replaced by anything is read without an exception', () => {
    const lines = Object.keys(outcomes).flatMap((each) => readFileSync(pathOf(each), 'utf8').trim().split('\n'));
    const property = fc.property(fc.constantFrom(...lines), fc.nat(40), fc.jsonValue(), (line, position, value) => {
      let seen = 0;
      const mangled = JSON.stringify(JSON.parse(line), (_key, old) => (seen++ === position ? value : old));
      const decoder = engineNamed(name).decoder();
      decoder.read(mangled, 'stdout');
      expect(decoder.usage.tokens ?? 0).toBeGreaterThanOrEqual(0);
    });
    fc.assert(property, { seed: 7, numRuns: 1500 });
  });
});
