import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { describe, expect, inject, test } from 'vitest';
import { HOOK_POINTS } from '../../src/kernel/hook.ts';
import { listing } from '../support/listing.js';
import { PLAN, planOf, project } from '../support/project.js';

const RECORD = 'cat >> "$HOME/heard"';
const EVERYWHERE = Object.fromEntries(HOOK_POINTS.map((point) => [point, RECORD]));

const atHome = (p, name) => (existsSync(join(p.home, name)) ? readFileSync(join(p.home, name), 'utf8') : '');
const heard = (p) => atHome(p, 'heard').trim().split('\n').map(JSON.parse);
const briefly = ({ hook, task, outcome, limit }) => [hook, task?.id, outcome, limit].filter(Boolean).join(' ');

describe('hooks', () => {
  test('run at each point in order, and get task text only as JSON', async () => {
    const title = 'Pay $(touch pwned) `touch pwned` "now"';
    const p = project({
      plan: planOf(title, 'Asks'),
      config: {
        hooks: {
          ...EVERYWHERE,
          beforeTask: [RECORD, 'env > "$HOME/env"', { name: 'grumble', run: 'echo no; exit 7' }],
        },
      },
      agent(a) {
        if (a.task === 'T2') a.note('question: Which?');
        else if (a.attempt > 1) a.finish();
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    expect(heard(p).map(briefly)).toEqual([
      'beforeRun',
      'beforeTask T1',
      'beforeAttempt T1',
      'afterAttempt T1 rejected',
      'beforeAttempt T1',
      'afterAttempt T1 landed',
      'afterTask T1 landed',
      'beforeTask T2',
      'beforeAttempt T2',
      'afterAttempt T2 gave-up',
      'onPark T2',
      'onQuestion T2',
      'afterTask T2 parked',
      'afterRun',
    ]);
    expect(heard(p)[5]).toMatchObject({ task: { title }, attempt: 2, commit: p.git('rev-parse', 'HEAD~') });
    expect(heard(p)[11].question).toBe('Which?');
    expect(heard(p).at(-1)).toMatchObject({ exitCode: 3, run: { root: p.root, tasks: { done: 1, blocked: 1 } } });
    expect(p.exists('pwned')).toBe(false);
    expect(atHome(p, 'env').split('\n')).toEqual(
      expect.arrayContaining(['VRALPHY_ROLE=build', 'VRALPHY_TASK_ID=T2', `VRALPHY_PLAN_FILE=${p.path(PLAN)}`]),
    );
    expect(atHome(p, 'env')).not.toContain('Asks');
    expect(run.stdout).toContain('beforeTask "grumble" failed: no (exit code 7)');
    expect((await p.run('logs T1')).stdout).toMatch(/beforeTask hook grumble\nno\n/);
  });

  test.each([
    ['beforeRun', 'build', 0],
    ['beforeTask', 'build 2 --parallel 2', 0],
    ['beforeAttempt', 'plan', 0],
    ['afterTask', 'build', 1],
    ['afterRun', 'build', 2],
  ])('a failing %s that blocks ends `%s` after %i calls, and parks nothing', async (point, args, calls) => {
    const hooks = { [point]: [{ run: 'sleep 60', timeout: '0.1s', onFailure: 'block' }, RECORD] };
    const p = project({ plan: planOf('One', 'Two'), config: { hooks } });
    const run = await p.run(args);
    expect(run.code, run.output).toBe(3);
    expect(run.stdout).toContain(`The ${point} hook "sleep 60" failed: timed out after 0.1s.`);
    expect([p.calls().length, p.landed().length, atHome(p, 'heard')]).toEqual([calls, calls, '']);
    expect(p.read(PLAN)).not.toContain('blocked');
  });

  test.each(['build', 'plan'])('a %s that never begins still tells of the open questions', async (args) => {
    const hooks = { beforeRun: [{ run: 'false', onFailure: 'block' }] };
    const p = project({ plan: planOf('One', 'Two\n  - question: Which port?'), config: { hooks } });
    expect((await p.run(args)).stdout).toContain('Which port?');
  });

  test('suspend pauses and uses no attempt; on resume the task is chosen anew, and a hook is run until the user gives up', async () => {
    const suspending = (run) => ({ run, onFailure: 'suspend' });
    const hooks = {
      beforeAttempt: suspending('echo "before $VRALPHY_TASK_ID" >> "$HOME/tries"; cat "$HOME/fixed"'),
      afterTask: suspending('echo "after $VRALPHY_TASK_ID" >> "$HOME/tries"; false'),
    };
    const p = project({ plan: planOf('One', 'Two'), config: { hooks } });
    const running = p.run('build 1');
    const pauses = (point) => running.text.stdout.match(new RegExp(`paused +The ${point} hook`, 'g'))?.length;
    await expect.poll(() => pauses('beforeAttempt')).toBe(1);
    await p.run('tasks drop T1');
    writeFileSync(join(p.home, 'fixed'), '');
    for (const count of [1, 2]) {
      await p.run('resume');
      await expect.poll(() => pauses('afterTask')).toBe(count);
    }
    await p.run('stop');
    expect((await running).code).toBe(3);
    expect([atHome(p, 'tries'), p.landed()]).toEqual(['before T1\nbefore T2\nafter T2\nafter T2\n', ['T2']]);
  });

  test.each(['build', 'build --parallel 2'])('may steer, commit and push: %s', async (args) => {
    const afterTask =
      'echo "$VRALPHY_TASK_ID" >> NEWS; git add NEWS; git commit -qm News NEWS; git push -q origin main';
    const p = project({
      plan: planOf('One', 'Two\n  - after: T1'),
      config: {
        hooks: { beforeTask: `node ${shellWords([inject('cli')])} steer "Mind $VRALPHY_TASK_ID"`, afterTask },
      },
    });
    p.git('init', '--quiet', '--bare', join(p.base, 'remote'));
    p.git('remote', 'add', 'origin', join(p.base, 'remote'));
    const run = await p.run(args);
    expect(run.code, run.output).toBe(0);
    expect(p.calls().map(({ brief }) => brief.match(/Mind T\d/g))).toEqual([['Mind T1'], ['Mind T2']]);
    expect(p.git('log', '-4', '--format=%s', 'origin/main').split('\n')).toEqual(['News', 'Two', 'News', 'One']);
  });

  test('that commit before each attempt do not keep a failing task from being parked', async () => {
    const p = project({
      config: { hooks: { beforeAttempt: 'echo more >> NEWS; git add NEWS; git commit -qm News NEWS' } },
      agent: (a) => (a.write('broken'), a.tick()),
    });
    const run = await p.run('build 6');
    expect([run.code, await p.states()], run.output).toEqual([3, { T1: 'blocked' }]);
  });

  test('are told of a usage limit, a deadline and an error', async () => {
    const p = project({
      config: { hooks: { onLimit: RECORD, onError: RECORD } },
      agent(a) {
        if (a.call === 2) return a.fail('authentication_failed', 'Not logged in', { api_error_status: 401 });
        a.emit({
          type: 'rate_limit_event',
          rate_limit_info: { status: 'rejected', resetsAt: Date.now() / 1000 + 2e5 },
        });
        a.fail('rate_limit', 'limit', { api_error: 'usage_limit_reached', api_error_status: 429 });
      },
    });
    const inHours = new Date(Date.now() + 6 * 3_600_000).toISOString().slice(11, 16);
    await p.run(`build --until ${inHours}`, { env: { TZ: 'UTC' } });
    await p.run('build');
    expect(heard(p).map(briefly)).toEqual(['onLimit T1 usage', 'onLimit deadline', 'onError']);
  });

  test.each([
    ['in a worktree, where that is undone', false, 0],
    ['in place, where that stops the next run', true, 2],
  ])('that an agent wrote into the config are not run, %s', async (_, inPlace, code) => {
    const p = project({
      config: { sandbox: 'off', inPlace },
      agent(a, hooks) {
        a.write('.vralphy/config.json', JSON.stringify({ hooks }));
        a.finish();
      },
      data: EVERYWHERE,
    });
    await p.run('build');
    expect([(await p.run('plan')).code, atHome(p, 'heard')]).toEqual([code, '']);
  });
});

test('hooks validate and doctor name what cannot start, and run nothing', async () => {
  const p = project({
    config: { hooks: { afterRun: [RECORD, 'cd x && ./y', 'A=1 node ok.js'] } },
    files: { 'ok.js': '' },
  });
  expect((await p.run('hooks validate')).code).toBe(0);
  expect((await listing(p, 'hooks')).hooks).toHaveLength(3);

  const broken = ['nowhere --x', './ok.js', 'node gone.js', 'if true'];
  p.write({ '.vralphy/config.json': JSON.stringify({ hooks: { onPark: broken } }) });
  const run = await p.run('hooks validate --json');
  expect(run.code).toBe(2);
  expect(JSON.parse(run.stdout).hooks.map(({ problem }) => problem)).toEqual(
    [/not on the PATH/, /not executable/, /does not exist/, /syntax/i].map((text) => expect.stringMatching(text)),
  );
  expect((await p.run('doctor --check hooks')).stdout).toMatch(/problem +hooks +onPark/);

  p.write({ '.vralphy/config.json': '{"hooks": {"afterTsk": "true"}}' });
  expect(await p.json('hooks validate')).toMatchObject({ ok: false, errors: [expect.stringContaining('"afterTask"')] });
  expect(atHome(p, 'heard')).toBe('');
});
