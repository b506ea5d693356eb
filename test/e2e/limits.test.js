import { describe, expect, test } from 'vitest';
import { savedFiles } from '../support/checkout.js';
import { eventsOf, SKIP_TIME, withCodex } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';

const MINUTE = 60_000;
const FOUR = planOf('One', 'Two', 'Three', 'Four');
const valueAfter = (flag, { args }) => args[args.indexOf(flag) + 1];

function stuckOnce(a) {
  a.finish();
  if (a.call > 1) return;
  a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: 'Working' }] } });
  a.signal(`stuck-${process.pid}`);
  return a.hang();
}

describe('money and tokens', () => {
  test('a budget ends the run, and each call is told what is left', async () => {
    const p = project({ plan: FOUR, config: { budget: 0.5 } });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toMatch(/stops at \$0\.5[^]*budget of \$0\.5 is used up/);
    expect(p.calls().map((call) => valueAfter('--max-budget-usd', call))).toEqual(['0.5', '0.25']);
    expect(p.landed()).toEqual(['T1', 'T2']);
  });

  test('the tokens of a refused call count, from a result with no figures for each model', async () => {
    const p = project({
      plan: FOUR,
      env: { ...SKIP_TIME, VRALPHY_MAX_TOKENS: '2k' },
      agent: (a) => (a.call === 1 ? a.fail('overloaded', 'Overloaded', { api_error_status: 529 }) : a.finish()),
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    expect(p.calls()).toHaveLength(2);
    expect(p.landed()).toEqual(['T1']);
  });

  test('an error result that reports nothing does not undo what the call was seen to use', async () => {
    const p = project({
      env: SKIP_TIME,
      agent(a) {
        a.emit({ type: 'assistant', message: { id: 'm', content: [], usage: { input_tokens: 600 } } });
        a.fail('overloaded', 'Overloaded', { usage: { input_tokens: 0 }, modelUsage: {} });
      },
    });
    expect((await p.run('build --max-tokens 1000')).code).toBe(3);
    expect(p.calls()).toHaveLength(2);
  });

  test('a call that passes the token limit is stopped, with its work kept and its tick not', async () => {
    const p = project({
      agent(a) {
        a.finish();
        a.emit({ type: 'assistant', message: { id: 'm', content: [], usage: { input_tokens: 5000 } } });
        return a.hang();
      },
    });
    const run = await p.run('build --max-tokens 1000');
    expect(run.code, run.output).toBe(3);
    expect(savedFiles(p, 'T1')).toEqual(['T1.txt']);
    expect(p.read(PLAN)).toContain('[ ] T1');
  });

  test('a budget ends the run when the engine does not say what it spent', async () => {
    const p = project({ plan: FOUR, agent: (a) => (a.finish(), a.result('Done.', { total_cost_usd: undefined })) });
    const run = await p.run('build --budget 5');
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toContain('cannot be enforced');
    expect(p.calls()).toHaveLength(1);
  });

  test.each([
    ['the engine', { engine: 'codex' }],
    ['a fallback', { fallback: ['codex'] }],
    ['the reviewer', { reviewEngine: 'codex' }],
  ])('a budget is refused at start when %s is Codex', async (_, config) => {
    const p = withCodex(project({ config }));
    const run = await p.run('build --budget 5');
    expect(run.code, run.output).toBe(2);
    expect(run.stderr).toMatch(/codex does not report cost.*--budget/);
    expect(p.calls()).toEqual([]);
  });

  test('a key that overrides the subscription is named, and its value is not', async () => {
    const run = await project({ env: { ANTHROPIC_API_KEY: 'sk-ant-dummy-0123456789' } }).run('build --verbose');
    expect(run.stderr).toContain('ANTHROPIC_API_KEY is set');
    expect(run.output).not.toContain('0123456789');
  });
});

describe('time', () => {
  test('silence ends an attempt after half an hour, with no setting at all', async () => {
    const p = project({ agent: stuckOnce, env: SKIP_TIME });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/rejected T1 .*no progress for 30m/);
  });

  test.each([
    ['a flag', '--idle-timeout 3m', { VRALPHY_IDLE_TIMEOUT: '9m' }, { idleTimeout: '9m' }, 'no progress for 3m'],
    ['a variable', '--idle-timeout=0', { VRALPHY_TIMEOUT: '240' }, { timeout: '9m' }, 'not finish within 4m'],
    ['the file', '--timeout 0', {}, { idleTimeout: '5m' }, 'no progress for 5m'],
  ])('a limit from %s ends a stuck attempt', async (_, flags, env, config, reason) => {
    const p = project({ agent: stuckOnce, env: { ...SKIP_TIME, ...env }, config });
    const run = await p.run(`build 1 ${flags}`);
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toContain(reason);
  });

  test.each([
    ['a flag', (until) => ({ flags: ` --until ${until} --timeout 1h` })],
    ['a variable', (until) => ({ env: { VRALPHY_UNTIL: until, VRALPHY_TIMEOUT: '1h' } })],
    ['the file', (until) => ({ config: { until, timeout: '1h' } })],
  ])('a deadline from %s ends the run in the middle of a call, with the work kept', async (_, source) => {
    const deadline = new Date(Math.ceil(Date.now() / MINUTE + 5) * MINUTE);
    const { flags = '', env, config } = source(deadline.toISOString().slice(11, 16));
    const p = project({ agent: stuckOnce, env: { ...SKIP_TIME, TZ: 'UTC', ...env }, config });
    const run = await p.run(`build${flags}`);
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toMatch(/kept +T1 .*T1\.txt[^]*The deadline ended the run/);
    const [{ header }] = await eventsOf(p, 'run-started');
    expect(header).toMatchObject({ limits: { until: deadline.getTime() }, timeoutMs: 60 * MINUTE });
  });

  test("the agent's commands get three times as long as the checks were measured to take", async () => {
    const slowClock = `import { existsSync } from 'node:fs';
      delete process.env.NODE_OPTIONS;
      const now = performance.now.bind(performance);
      performance.now = () => now() + (existsSync(process.env.FAKE_ENGINE_DIR + '/slow') ? ${20 * MINUTE} : 0);`;
    const p = project({
      plan: planOf('One', 'Two'),
      config: { checks: ['test ! -f T1.txt || touch "$FAKE_ENGINE_DIR/slow"'] },
      env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(slowClock)}` },
    });
    expect((await p.run('build')).code).toBe(0);
    const [first, second] = p.calls().map((call) => JSON.parse(valueAfter('--settings', call)).env);
    expect(Number(first.BASH_DEFAULT_TIMEOUT_MS)).toBe(10 * MINUTE);
    expect(Number(second.BASH_DEFAULT_TIMEOUT_MS)).toBeGreaterThanOrEqual(60 * MINUTE);
  });
});

test('a limit that makes no sense is refused by the name that it was given under', async () => {
  const p = project();
  const runs = await Promise.all([
    p.run('build --budget 0'),
    p.run('build --until 25:00'),
    p.run('build', { env: { VRALPHY_IDLE_TIMEOUT: 'soon' } }),
  ]);
  expect(runs.map(({ code }) => code)).toEqual([2, 2, 2]);
  expect(runs.map(({ stderr }) => /\S+(?= cannot be)/.exec(stderr)?.[0])).toEqual([
    '--budget',
    '--until',
    'VRALPHY_IDLE_TIMEOUT',
  ]);
  expect(p.calls()).toEqual([]);
});
