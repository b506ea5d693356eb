import { describe, expect, test } from 'vitest';
import { enginesCalled, eventsOf, SKIP_TIME, withCodex } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';

const MINUTE = 60_000;
const inMinutes = (minutes) => Math.round((Date.now() + minutes * MINUTE) / 1000);

function limitedOnce(a, resetsAt) {
  if (a.call > 1) return a.finish();
  a.write('half.txt');
  a.emit({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
  a.fail('rate_limit', "You've hit your session limit");
}

describe('a usage limit', () => {
  test('is waited out until just past its reset, keeps the work and costs no attempt', async () => {
    const resetsAt = inMinutes(20);
    const p = project({ agent: limitedOnce, data: resetsAt, env: SKIP_TIME });
    const run = await p.run('build 1');
    expect(run.code, run.output).toBe(0);
    expect(run.output).toMatch(/waiting +until .*usage limit/);
    const [waiting, again] = (await eventsOf(p, 'waiting', 'agent-started')).slice(1);
    expect(waiting.until).toBe(resetsAt * 1000 + 5000);
    expect(again.at).toBeGreaterThanOrEqual(waiting.until);
    expect(p.git('show', '--name-only', '--format=', 'HEAD')).toContain('half.txt');
  });

  test('that resets after the deadline ends the run at once', async () => {
    const p = project({ agent: limitedOnce, data: inMinutes(48 * 60) });
    const run = await p.run(`build --until ${(new Date().getUTCHours() + 3) % 24}:00`, { env: { TZ: 'UTC' } });
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toContain('No engine is free before the deadline');
  });

  test('moves the run on to the fallback, and back after the reset', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      config: { fallback: ['codex'] },
      env: SKIP_TIME,
      data: inMinutes(5),
      agent(a, resetsAt) {
        if (a.call === 1) {
          a.emit({ type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt } });
          return a.fail('rate_limit', "You've hit your session limit");
        }
        if (a.args[0] !== 'exec') return a.finish();
        if (a.task === 'T1') a.finish();
        const limit = { message: 'You’ve hit your usage limit. Try again in 3 hours.' };
        a.emit(a.task === 'T1' ? { type: 'turn.completed', usage: {} } : { type: 'turn.failed', error: limit });
        return null;
      },
    });
    const run = await withCodex(p).run('build 2');
    expect(run.code, run.output).toBe(0);
    expect(enginesCalled(p)).toEqual(['claude', 'codex', 'codex', 'claude']);
    expect(run.output).toMatch(/Moving on to codex[^]*Back on claude/);
  });
});

describe('an overload', () => {
  test('is backed off from briefly, whatever the subtype says, and costs no attempt', async () => {
    const p = project({
      env: SKIP_TIME,
      agent(a) {
        if (a.call > 2) return a.finish();
        a.result('API Error', { is_error: true, api_error_status: a.call === 1 ? 429 : 529 });
      },
    });
    const run = await p.run('build 1');
    expect(run.code, run.output).toBe(0);
    const waits = (await eventsOf(p, 'waiting')).map(({ until, at }) => until - at);
    expect(waits.length).toBeGreaterThan(0);
    expect(Math.max(...waits)).toBeLessThan(MINUTE);
    expect(p.calls()).toHaveLength(3);
  });
});

describe('what no retry mends', () => {
  test.each([
    ['authentication_failed', 'OAuth token has expired', 'claude auth login'],
    ['billing_error', 'Credit balance is too low', 'Add credit'],
    ['model_not_found', 'There is an issue with the selected model', '--planning-model'],
  ])('%s stops the run at once, even with exit 0, and says what to do', async (error, text, fix) => {
    const p = project({
      plan: planOf('One', 'Two', 'Three'),
      data: [error, text],
      agent(a, failure) {
        a.finish();
        if (a.call === 2) a.fail(...failure);
        process.exitCode = 0;
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(1);
    expect(run.stderr).toContain(text);
    expect(run.stderr).toContain(fix);
    expect(p.calls()).toHaveLength(2);
    expect(p.read(PLAN)).toMatch(/\[x\] T1 One\n- \[ \] T2 Two\n- \[ \] T3/);
  });

  test('an engine that cannot start is tried three times, its stderr is shown and no task is parked', async () => {
    const p = project({
      env: SKIP_TIME,
      agent(a) {
        a.fs.writeSync(2, 'libfoo.so is missing\n');
        process.exit(1);
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(1);
    expect(run.stderr).toContain('libfoo.so is missing');
    expect(p.calls()).toHaveLength(3);
    expect(p.read(PLAN)).toBe(planOf('One'));
  });
});

describe('a failed attempt', () => {
  test('is what an error event, a full context and a refusal come to, whatever was ticked', async () => {
    const p = project({
      agent(a) {
        a.write('work.txt', `${a.call}`);
        a.tick();
        a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: 'Working' }] } });
        if (a.call === 1) a.emit({ type: 'error', message: 'the tool host fell over' });
        if (a.call === 2) a.fail('invalid_request', 'Prompt is too long');
        if (a.call === 3) a.result('Declined', { is_error: true, stop_reason: 'refusal' });
        return null;
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    const kinds = (await eventsOf(p, 'agent-finished')).map(({ failure }) => failure?.kind);
    expect(kinds).toEqual(['crash', 'context', 'refusal']);
    expect(p.calls()[1].brief).toContain('the tool host fell over');
    expect(p.landed()).toEqual([]);
  });

  test('is not what errors that the engine got past, or noise on stderr, come to', async () => {
    const p = project({
      agent(a) {
        a.emit({ type: 'error', message: 'Reconnecting... 1/5 (stream disconnected)' });
        a.emit({ type: 'error', message: 'Reconnecting... 2/5 (status 503)' });
        a.fs.writeSync(2, '{"type":"turn.failed","error":{"message":"usage limit"}}\n');
        a.finish();
        a.emit({ type: 'turn.completed', usage: { input_tokens: 7, output_tokens: 3 } });
        return null;
      },
    });
    const run = await withCodex(p).run('build --engine codex');
    expect(run.code, run.output).toBe(0);
    expect(enginesCalled(p)).toEqual(['codex']);
    expect((await p.json('status')).run.costUsd).toBeNull();
  });

  test('names the tools that were denied, which do not hold up work that advances', async () => {
    const p = project({
      agent(a) {
        if (a.call === 2) a.finish();
        a.result('', { permission_denials: [{ tool_name: 'Bash', tool_input: { command: 'docker compose up' } }] });
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/rejected T1 .*refused docker compose up/);
  });
});

test.each([
  ['works and ticks', true],
  ['does the same work each time', false],
])('an engine that %s, then exits 1 without a word, has failed that task only', async (_, ticks) => {
  const p = project({
    plan: planOf('Dies', 'Lands'),
    data: ticks,
    agent(a, doesTick) {
      a.write(`${a.task}.txt`);
      if (doesTick || a.task === 'T2') a.tick();
      if (a.task === 'T1') process.exit(1);
    },
  });
  expect((await p.run('build')).code).toBe(3);
  expect(await p.states()).toEqual({ T1: 'blocked', T2: 'done' });
  expect(p.calls()).toHaveLength(4);
});
