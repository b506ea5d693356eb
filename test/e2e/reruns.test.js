import { describe, expect, test } from 'vitest';
import { freePort } from '../../src/system/loopback.ts';
import { exits } from '../support/checkout.js';
import { eventsOf, lastingFolder } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';

const COUNT = 'echo >> "$FAKE_ENGINE_DIR/runs"';
const runsOf = (p) => (p.exists('../fake/runs') ? p.read('../fake/runs').length : 0);

/** A test that fails on these of its runs, counted from 1. */
const failingOn = (...runs) => `const fs = require('node:fs');
require('node:test')('the clock ticks', () => {
  const file = process.env.FAKE_ENGINE_DIR + '/runs';
  fs.appendFileSync(file, '\\n');
  require('node:assert').ok(![${runs.join()}].includes(fs.statSync(file).size));
});
`;
const withTest = (runs, { config, ...options } = {}) =>
  project({
    files: { 'clock.test.js': failingOn(...runs) },
    config: { checks: ['node --test'], review: 'never', ...config },
    ...options,
  });

describe('a flaky test', () => {
  test.each([
    ['at the start invents no task', 1],
    ['costs no call', 2],
  ])('%s, and is named', async (_, run) => {
    const p = withTest([run]);
    const { stdout } = await exits(p, 0);
    expect([p.calls().length, p.landed(), runsOf(p)]).toEqual([1, ['T1'], 4]);
    expect(stdout).toMatch(/flaky .*the clock ticks/);
    expect((await p.run('report')).stdout).toMatch(/Flaky tests[^]*the clock ticks/);
  });

  test('has to pass twice', async () => {
    const p = withTest([2, 4]);
    await exits(p, 0);
    expect(p.calls()[1].brief).toContain('This failure is flaky');
  });

  test('is not excused if the task has touched it', async () => {
    const p = withTest([2], {
      agent(a) {
        a.fs.appendFileSync('clock.test.js', '// Touched.\n');
        a.finish();
      },
    });
    await exits(p, 0);
    expect(await eventsOf(p, 'rejected')).toMatchObject([{ fault: 'check', attempt: 1 }]);
  });

  test('is not run again with "retries": 0', async () => {
    const p = withTest([2], { config: { checks: [{ run: 'node --test', retries: 0 }] } });
    await exits(p, 0);
    expect(p.calls()).toHaveLength(2);
  });

  test('does not pass on what its failed run wrote', async () => {
    const p = project({
      files: { '.gitignore': 'cache\n' },
      config: { checks: ['test ! -f T1.txt || test -f cache || { touch cache; false; }'] },
    });
    await exits(p, 3);
    expect(p.landed()).toEqual([]);
  });
});

describe('workers', () => {
  const together = async (a) => {
    a.signal(a.task);
    for (const id of ['T1', 'T2', 'T3']) await a.waitFor(id);
    a.write(`${a.task}.txt`, process.env.PORT);
    a.tick();
  };
  /** The first to run for a task holds on until another has failed, so that they meet on any machine. */
  const suiteThat = (takes, checks) => `const fs = require('node:fs');
const [failed, rows] = ['failed', 'rows'].map((name) => process.env.FAKE_ENGINE_DIR + '/' + name);
process.on('exit', (code) => code && fs.writeFileSync(failed, ''));
${takes};
setInterval(() => {
  ${checks};
  if (!process.env.VRALPHY_TASK_ID || fs.existsSync(failed)) process.exit(0);
}, 300);`;

  test.each([
    [
      'a fixed port',
      async () => suiteThat(`require('node:net').createServer().listen(${await freePort()}, '127.0.0.1')`, ''),
    ],
    [
      'a shared database',
      () =>
        suiteThat(
          'fs.writeFileSync(rows, String(process.pid))',
          "require('node:assert').equal(fs.readFileSync(rows, 'utf8'), String(process.pid))",
        ),
    ],
  ])('take turns at a suite with %s, and pay for no retry', async (_, suite) => {
    const p = project({
      plan: planOf('One', 'Two', 'Three'),
      files: { 'suite.js': await suite() },
      config: { checks: ['node suite.js'] },
      agent: together,
    });
    const run = await exits(p, 0, 'build --parallel 3');
    expect([p.calls().length, p.landed().length], run.output).toEqual([3, 3]);
    expect(run.output.replace(/\s+/g, ' ')).toContain('such checks now run one at a time');
  });

  test('each have a PORT of their own, which the brief names and the checks get', async () => {
    const p = project({
      plan: planOf('One', 'Two', 'Three'),
      config: { checks: ['test -z "$VRALPHY_TASK_ID" || test "$(cat $VRALPHY_TASK_ID.txt)" = "$PORT"'] },
      env: { PORT: '3000' },
      agent: together,
    });
    await exits(p, 0, 'build --parallel 3');
    expect(new Set(['3000', ...['T1', 'T2', 'T3'].map((id) => p.read(`${id}.txt`))]).size).toBe(4);
    expect(p.calls()[0].brief).toContain('`$PORT` is yours alone');
  });

  test('run a suite that fails with PORT without it', async () => {
    const p = project({ plan: planOf('One', 'Two'), config: { checks: ['test -z "$PORT"'] } });
    await exits(p, 0, 'build --parallel 2');
    expect([p.calls().length, p.landed().sort()]).toEqual([2, ['T1', 'T2']]);
  });
});

describe('what no agent can fix', () => {
  test('a task whose own check has no program is parked before its call, and the others are built', async () => {
    const p = project({ plan: planOf('One\n  - check: terraform validate', 'Two') });
    await exits(p, 3);
    expect([p.calls().map(({ task }) => task), await p.states()]).toEqual([['T2'], { T1: 'blocked', T2: 'done' }]);
    expect(p.read(PLAN)).toMatch(/needs the program terraform.*tasks retry T1/);
  });

  test('a check that first meets the sandbox mid-run costs one call, and names the path and the setting', async (context) => {
    const outside = lastingFolder();
    const p = project({ config: { checks: [`test ! -f T1.txt || touch ${outside}/state`] } });
    const run = await p.run('build');
    if (run.stdout.includes('unconfined')) context.skip();
    expect([run.code, p.calls().length], run.output).toEqual([3, 1]);
    expect(p.read(PLAN)).toContain(`add "${outside}" to "sandboxWritable"`);
  });

  test.each([[{}], [{ inPlace: true }]])(
    'missing dependencies make set-up run, and no task, with %j',
    async (place) => {
      const p = project({
        files: { '.gitignore': 'node_modules\n' },
        config: {
          ...place,
          setup: 'mkdir -p node_modules && touch node_modules/x.js',
          checks: [`node -e "require('x')"`],
        },
      });
      await exits(p, 0);
      expect([p.calls().length, p.landed()]).toEqual([1, ['T1']]);
    },
  );
});

describe('a pass is remembered', () => {
  const counting = (options) => project({ plan: planOf('One', 'Two'), config: { checks: [COUNT] }, ...options });

  test('from doctor to build, and from one build to the next', async () => {
    const p = counting();
    await exits(p, 0, 'doctor --check checks');
    await exits(p, 0, 'build 1');
    expect(runsOf(p)).toBe(2);
    await exits(p, 0);
    expect(runsOf(p)).toBe(3);
  });

  test.each([
    ['the code', (p) => p.commit({ 'code.js': '1' })],
    ['an ignored settings file', (p) => p.write({ '.env': 'A=2\n' })],
    ['a variable', (p) => Object.assign(p.env, { FEATURE: 'on' })],
  ])('but not once %s has changed', async (_, change) => {
    const p = counting({ files: { '.gitignore': '.env\n', '.env': 'A=1\n' } });
    await exits(p, 0, 'build 1');
    change(p);
    await exits(p, 0);
    expect(runsOf(p)).toBe(4);
  });

  test('with how long it took, so that the agent is told to leave a slow suite to vralphy', async () => {
    const p = counting();
    await exits(p, 0, 'build 1');
    const file = '.git/vralphy/checks.json';
    p.write({ [file]: p.read(file).replace(/("durationMs"|"[0-9a-f]{40}"):[\d.]+/g, '$1:240000') });
    await exits(p, 0);
    expect(p.calls().map(({ brief }) => brief.includes("Run only your task's tests"))).toEqual([false, true]);
  });
});
