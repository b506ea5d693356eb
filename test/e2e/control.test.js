import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { savedFiles } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';

/** Each call waits until the test lets it go. */
async function heldBack(a) {
  a.signal(`in-${a.call}`);
  await a.waitFor(`go-${a.call}`);
  a.finish();
}

const stateOf = async (p) => (await p.json('status')).run.state;

describe('control', () => {
  test('pause holds the next task, steering reaches briefs once or for good, and all is safe to repeat', async () => {
    const p = project({ plan: planOf('One', 'Two', 'Three'), agent: heldBack });
    const running = p.run('build');
    await p.waitFor('in-1');
    for (const args of [
      ['pause'],
      ['pause'],
      ['steer', 'Only once'],
      ['steer', 'Only once'],
      ['steer', '--keep', 'Always'],
    ]) {
      expect((await p.run(args)).code).toBe(0);
    }
    for (const call of [1, 2, 3]) p.signal(`go-${call}`);
    await expect.poll(() => p.landed()).toEqual(['T1']);
    expect(await stateOf(p)).toBe('paused');
    expect(p.calls()).toHaveLength(1);
    await p.run('resume');
    expect((await running).code).toBe(0);
    expect(p.calls().map(({ brief }) => brief.match(/Only once|Always/g))).toEqual([
      null,
      ['Only once', 'Always'],
      ['Always'],
    ]);
    expect(await p.run('stop')).toMatchObject({ code: 0, stdout: 'No run is under way.\n' });
    expect((await p.run('steer late')).code).toBe(2);
  });

  test.each(['build', 'build --parallel 2'])('stop lets the current task finish, retries and all: %s', async (args) => {
    const p = project({
      plan: planOf('One', 'Two\n  - after: T1'),
      async agent(a) {
        a.signal('in');
        await a.waitFor('go');
        if (a.attempt > 1) a.finish();
      },
    });
    const running = p.run(args);
    await p.waitFor('in');
    await p.run('stop');
    p.signal('go');
    expect((await running).code).toBe(0);
    expect(await p.states()).toEqual({ T1: 'done', T2: 'open' });
    expect(await stateOf(p)).toBe('stopped');
  });

  test('stop ends a wait for a usage limit, and stop --now an attempt, with the work kept', async () => {
    const p = project({
      async agent(a) {
        a.finish();
        if (a.call === 2) await a.hang();
        a.emit({
          type: 'rate_limit_event',
          rate_limit_info: { status: 'rejected', resetsAt: Date.now() / 1000 + 9000 },
        });
        a.fail('rate_limit', 'limit', { api_error: 'usage_limit_reached', api_error_status: 429 });
      },
    });
    const waiting = p.run('build');
    await expect.poll(() => waiting.text.output).toContain('waiting');
    await p.run('stop');
    expect((await waiting).code).toBe(0);

    const working = p.run('build');
    await p.waitFor('hanging');
    await p.run('steer Late');
    await p.run('stop --now');
    expect(await working).toMatchObject({
      code: 130,
      stderr: expect.stringContaining('before an agent got this: Late'),
    });
    expect([savedFiles(p, 'T1'), p.read(PLAN)]).toEqual([['T1.txt'], planOf('One')]);
  });

  test.each(['build', 'build --parallel 2'])(
    'a task added and a question answered mid-run are built: %s',
    async (args) => {
      const p = project({
        plan: planOf('Asks', 'Slow'),
        async agent(a) {
          if (a.task === 'T1' && a.attempt === 1) return a.note('question: Which?');
          a.finish();
          a.signal(a.task);
          if (a.task === 'T2') await a.waitFor('go');
        },
      });
      const running = p.run(args);
      await p.waitFor('T2');
      await expect.poll(async () => (await p.states()).T1).toBe('blocked');
      expect((await p.run('tasks add Extra')).stdout).toBe('Added T3.\n');
      expect((await p.run('tasks answer T1 Blue')).code).toBe(0);
      expect((await p.json('tasks')).tasks.slice(1)).toMatchObject([{ id: 'T2', state: 'open' }, { id: 'T3' }]);
      p.signal('go');
      const run = await running;
      expect(run.code, run.output).toBe(0);
      expect(run.stderr).not.toContain('warning');
      expect(p.landed().sort()).toEqual(['T1', 'T2', 'T3']);
      expect(p.calls().findLast(({ task }) => task === 'T1').brief).toContain('answer: Blue');
    },
  );
});

describe('--detach', () => {
  test('returns once the run has begun, which goes on by itself', async () => {
    const p = project({ agent: heldBack });
    const started = await p.run('build --detach');
    onTestFinished(() => p.signal('go-1'));
    expect(started.code, started.output).toBe(0);
    const { id, state, folder } = (await p.json('status')).run;
    expect([started.stdout, state]).toEqual([expect.stringContaining(id), 'running']);
    p.signal('go-1');
    await expect.poll(() => readFileSync(join(folder, 'journal.jsonl'), 'utf8')).toContain('"run-ended"');
    expect(await stateOf(p)).toBe('finished');
  });

  test('passes on a refusal', async () => {
    const p = project({ plan: 'No tasks.' });
    expect(await p.run('build --detach')).toMatchObject({ code: 2, stderr: expect.stringContaining('vralphy plan') });
  });
});

test("a commit says which criteria it is for, and whether the task's check needs its work", async () => {
  const p = project({
    plan: planOf(
      'Real\n  - spec: specs/a.md#AC1,AC2\n  - check: `grep -q T1 T1.txt`',
      'Idle\n  - check: `true`',
      'Plain',
    ),
    files: { 'specs/a.md': '- AC1: x\n- AC2: y\n' },
    config: { exam: false },
  });
  await p.run('build --no-exam');
  expect(p.git('log', '-3', '--reverse', '--format=%(trailers:separator=%x3B)').split('\n')).toEqual([
    'Vralphy-Spec: specs/a.md#AC1,AC2;Vralphy-Proof: challenged;Vralphy-Task: T1',
    'Vralphy-Task: T2',
    'Vralphy-Task: T3',
  ]);
});
