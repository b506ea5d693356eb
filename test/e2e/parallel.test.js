import { describe, expect, test } from 'vitest';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

const LOG_TREE = 'git write-tree >> "$FAKE_ENGINE_DIR/trees"';
const lines = (p, file) => p.read(`../fake/${file}`).trim().split('\n');

function expectCleanAndLinear(p) {
  expect(p.git('status', '--porcelain')).toBe('');
  expect(p.git('rev-list', '--merges', 'HEAD')).toBe('');
}

describe('scheduling', () => {
  test('tasks run side by side, each from a tree with what it waits for, and every commit was checked once', async () => {
    const p = project({
      plan: planOf('Slow', 'Quick', 'Next\n  - after: T2', 'Last\n  - after: T1, T3'),
      config: { checks: [LOG_TREE] },
      async agent(a) {
        // T1 can finish only if T3 starts while it runs: there are no waves.
        if (a.task === 'T1') await a.waitFor('T3');
        a.signal(a.task);
        const seen = a.fs.readdirSync('.').filter((name) => /^T\d/.test(name));
        a.write(`${a.task}.txt`, `${seen} by ${process.env.VRALPHY_WORKER}`);
        a.note(`A note by ${a.task}`);
        a.tick();
      },
    });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(0);
    expect(p.calls()).toHaveLength(4);
    expect(p.read('T3.txt')).toMatch(/^T2.txt by [12]$/);
    expect(p.read('T4.txt')).toMatch(/^T1.txt,T2.txt,T3.txt by/);
    expect(p.read(PLAN).match(/\[x\] (T\d).*\n(.*\n)*?  - A note by \1/g)).toHaveLength(4);
    expect(lines(p, 'trees').sort()).toEqual(p.git('log', '--format=%T').split('\n').sort());
    expectCleanAndLinear(p);
  });

  test('the heads of long chains go first, and a count limits the attempts of all workers', async () => {
    const p = project({ plan: planOf('Leaf', 'Leaf', 'Head', 'Head', 'Mid\n  - after: T3', 'End\n  - after: T4') });
    expect((await p.run('build 2 --parallel 3')).code).toBe(0);
    expect(p.landed().sort()).toEqual(['T3', 'T4']);
  });

  test('workers join a run whose only task adds more', async () => {
    const p = project({
      async agent(a) {
        a.signal(a.task);
        if (a.task === 'T1') a.editPlan((plan) => `${plan}- [ ] Two\n- [ ] Three\n- [ ] Four\n`);
        else for (const id of ['T2', 'T3', 'T4']) await a.waitFor(id);
        a.finish();
      },
    });
    const run = await p.run('build --parallel 8 --budget 9');
    expect([run.code, p.landed().length, p.calls().length], run.output).toEqual([0, 4, 4]);
    expect(p.git('worktree', 'list').match(/worker-\d/g)).toHaveLength(3);
    for (const { args } of p.calls()) expect(Number(args[args.indexOf('--max-budget-usd') + 1])).toBeGreaterThan(2);
  });

  test('tasks added by two workers get different ids, and a parked task holds up only its own', async () => {
    const p = project({
      plan: planOf('Adds', 'Adds', 'Asks', 'Waits\n  - after: T3'),
      async agent(a) {
        if (a.task === 'T3') return a.note('question: Which?');
        if (a.task < 'T3') {
          a.signal(a.task);
          await a.waitFor(a.task === 'T1' ? 'T2' : 'T1');
          a.editPlan((plan) => `${plan}- [ ] T5 Found by ${a.task}\n`);
        }
        a.finish();
      },
    });
    const run = await p.run('build --parallel 3');
    expect(run.code, run.output).toBe(3);
    expect(await p.states()).toEqual({ T1: 'done', T2: 'done', T3: 'blocked', T4: 'open', T5: 'done', T6: 'done' });
    expectCleanAndLinear(p);
  });
});

describe('the merge queue', () => {
  test('of two tasks that fail together, one lands and the other is retried on it with the failure', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      config: { checks: ['! { test -f T1.txt && test -f T2.txt && echo both at once; }'] },
      async agent(a) {
        a.signal(a.task);
        await a.waitFor(a.task === 'T1' ? 'T2' : 'T1');
        if (a.attempt === 1) return a.finish();
        a.fs.renameSync(`${a.task}.txt`, 'other-way.txt');
        a.write('saw', a.sh('ls T?.txt'));
        a.tick();
      },
    });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(0);
    expect(p.calls()[2].brief).toContain('both at once');
    expect(p.read('saw')).toBe(`${p.landed()[0]}.txt\n`);
    expectCleanAndLinear(p);
  });

  test('a conflict goes back to the agent, and its markers cannot land', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      files: { 'shared.txt': 'start\n', '.gitattributes': 'shared.txt conflict-marker-size=32\n' },
      async agent(a) {
        a.signal(a.task);
        await a.waitFor(a.task === 'T1' ? 'T2' : 'T1');
        if (a.attempt === 1) a.write('shared.txt');
        if (a.attempt === 3) a.write('shared.txt', 'T1\nT2\n');
        a.finish();
      },
    });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(0);
    expect(p.calls()[2].brief).toMatch(/conflict[^]*shared\.txt/);
    expect(p.calls()[3].brief).toContain('conflict markers are still in shared.txt');
    expect(p.read('shared.txt')).toBe('T1\nT2\n');
    expect(p.git('log', '-p', '--format=')).not.toContain('<<<<<<<');
    expect(p.git('for-each-ref', 'refs/vralphy')).toBe('');
  });

  test.each([
    ['other files', false],
    ['other lines of one file', true],
    ['the same line', 'clash'],
  ])('work on %s that queued behind a failing task lands without it, in one attempt', async (_, overlap) => {
    const holdT1 =
      'test "$VRALPHY_TASK_ID" != T1 || { touch "$FAKE_ENGINE_DIR/signal-checking"; until test -f "$FAKE_ENGINE_DIR/signal-T2"; do sleep 0.02; done; sleep 0.5; }';
    const p = project({
      plan: planOf('Bad', 'Good'),
      files: { 'list.txt': 'a\nb\nc\nd\ne\nf\n' },
      config: { checks: [`${holdT1}; ${CHECK}`] },
      data: overlap,
      async agent(a, overlaps) {
        if (a.task === 'T1' && a.attempt > 1) return a.note('blocked: no luck');
        if (a.task === 'T1') a.write('broken');
        else await a.waitFor('checking');
        if (overlaps) a.sh(`sed -i s/${a.task === 'T1' || overlaps === 'clash' ? 'a' : 'f'}/${a.task}/ list.txt`);
        a.finish();
        a.signal(a.task);
      },
    });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(3);
    expect(p.calls().filter(({ task }) => task === 'T2')).toHaveLength(1);
    expect(p.landed()).toEqual(['T2']);
    expect(p.git('grep', '-l', 'T1', 'HEAD', ':!.vralphy')).toBe(`HEAD:${PLAN}`);
    expect(p.read('list.txt').includes('T2')).toBe(Boolean(overlap));
    expectCleanAndLinear(p);
  });

  test('checks run side by side unless one says that it cannot, and the workers share a budget out', async () => {
    const meet =
      'touch "$FAKE_ENGINE_DIR/in-$VRALPHY_TASK_ID"; test -z "$VRALPHY_TASK_ID" || until test -f "$FAKE_ENGINE_DIR/in-T1" -a -f "$FAKE_ENGINE_DIR/in-T2"; do sleep 0.02; done';
    const alone = 'mkdir "$FAKE_ENGINE_DIR/port" && sleep 0.2 && rm -r "$FAKE_ENGINE_DIR/port"';
    const p = project({ plan: planOf('One', 'Two'), config: { checks: [meet, { run: alone, exclusive: true }] } });
    const run = await p.run('build --parallel 2 --budget 10');
    expect(run.code, run.output).toBe(0);
    const shares = p.calls().map(({ args }) => Number(args[args.indexOf('--max-budget-usd') + 1]));
    expect(shares).toHaveLength(2);
    expect(shares[0] + shares[1]).toBeLessThanOrEqual(10);
  });

  test("a hook that changes the tree, and the user's own commit mid-run, both get checked", async () => {
    const p = project({
      plan: planOf('One', 'Two', 'Three'),
      config: { checks: [LOG_TREE] },
      async agent(a) {
        a.signal('started');
        await a.waitFor('committed');
        a.finish();
      },
    });
    const running = p.run('build --parallel 3');
    await p.waitFor('started');
    p.commit({ 'mine.txt': 'mine' });
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho $$ > "stamp-$VRALPHY_TASK_ID"\ngit add stamp-*\n' });
    p.signal('committed');
    const run = await running;
    expect(run.code, run.output).toBe(0);
    expect(p.calls()).toHaveLength(3);
    expect(p.git('ls-files', 'mine.txt', 'stamp-*').split('\n')).toHaveLength(4);
    expect(lines(p, 'trees')).toEqual(expect.arrayContaining(p.git('log', '-3', '--format=%T').split('\n')));
  });

  test.each([1, 2])(
    "with %i workers, the user's red commit is mended first and costs no task an attempt",
    async (n) => {
      const p = project({
        plan: planOf('One', 'Two'),
        async agent(a) {
          a.signal('started');
          await a.waitFor('committed');
          if (a.task === 'T3') a.sh('rm broken');
          a.finish();
        },
      });
      const running = p.run(`build --parallel ${n}`);
      await p.waitFor('started');
      p.commit({ broken: 'by the user' });
      p.signal('committed');
      const run = await running;
      expect([run.code, p.landed()[0], p.landed().length], run.output).toEqual([0, 'T3', 3]);
      expect((await p.journal()).filter(({ attempt }) => attempt > 1)).toEqual([]);
      expect(run.output).toMatch(/partial work left the tree.*refs\/vralphy\/shelved\//);
      expectCleanAndLinear(p);
    },
  );

  test("a landing never overwrites the user's uncommitted file", async () => {
    const p = project({ plan: planOf('One', 'Two') });
    p.write({ 'T1.txt': 'mine' });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(0);
    expect([p.read('T1.txt'), (await p.states()).T1]).toEqual(['mine', 'open']);
    const [, branch] = /Your checkout is in the way.*T1\.txt.* on the branch (\S+)\./.exec(run.output);
    expect(p.git('show', `${branch}:T1.txt`, `${branch}:T2.txt`)).toBe('T1\nT2');
  });
});

describe('worktrees', () => {
  test('are set up once, get the ignored files, and are set up again when a manifest changes', async () => {
    const p = project({
      plan: planOf('One', 'Two', 'Three\n  - after: T1, T2'),
      files: { '.gitignore': '.env\ndeps\n', '.env': 'A=1', 'package.json': '{}' },
      config: {
        setup: 'echo $VRALPHY_WORKER >> "$FAKE_ENGINE_DIR/setups"; cp package.json deps',
        checks: ['test -f .env && test "$(cat deps)" = "$(cat package.json)"'],
      },
      agent(a) {
        if (a.task === 'T3') a.write('package.json', '{"name":"x"}');
        a.finish();
      },
    });
    expect((await p.run('build 2 --parallel 2')).code).toBe(0);
    expect(lines(p, 'setups').sort()).toEqual(['1', '2']);
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(0);
    expect(lines(p, 'setups')).toHaveLength(3);
  });

  test('a check that fails only in a worktree is named before anything is spent', async () => {
    const p = project({ plan: planOf('One', 'Two'), config: { checks: ['test -f local.txt'] } });
    p.write({ 'local.txt': '' });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(2);
    expect(run.stderr).toContain('not in a fresh worktree');
    expect(p.calls()).toEqual([]);
  });

  test("an agent's change to a spec is undone, and red checks are mended before anything else starts", async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      files: { 'specs/a.md': 'strict', broken: '' },
      config: { checks: ['true', CHECK] },
      agent(a) {
        a.write('specs/a.md', 'lenient');
        a.sh('rm -f broken');
        a.finish();
      },
    });
    const run = await p.run('build --parallel 2 --sandbox off');
    expect(run.code, run.output).toBe(0);
    expect(p.read('specs/a.md')).toBe('strict');
    expect(p.landed()[0]).toBe('T3');
    expect(p.calls()[0].task).toBe('T3');
    const atHome = (await p.journal()).filter(({ type, worker }) => /^(check-started|baseline)$/.test(type) && !worker);
    expect(atHome).toMatchObject([{ name: CHECK }]);
    expect(p.calls()).toHaveLength(3);
  });
});

describe('across workers', () => {
  test.each([
    ['SIGINT', 'build --parallel 2'],
    ['SIGKILL', 'build --parallel 2'],
    ['SIGKILL', 'build'],
  ])('after %s, %s goes on from the work of each', async (signal, again) => {
    const p = project({
      plan: planOf('One', 'Two'),
      async agent(a) {
        if (a.attempt > 1) return a.tick();
        a.finish();
        a.signal(a.task);
        await a.hang();
      },
    });
    const running = p.run('build --parallel 2');
    await Promise.all([p.waitFor('T1'), p.waitFor('T2')]);
    running.child.kill(signal);
    await running;
    expect(await p.states()).toEqual({ T1: 'open', T2: 'open' });
    const run = await p.run(again);
    expect(run.code, run.output).toBe(0);
    expect(p.landed().sort()).toEqual(['T1', 'T2']);
    expect(p.read('T1.txt') + p.read('T2.txt')).toBe('T1\nT2\n');
    expectCleanAndLinear(p);
  });

  test('a lost login stops every worker', async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      async agent(a) {
        if (a.task === 'T1') await a.hang();
        await a.waitFor('hanging');
        a.fail('authentication_failed', 'Not logged in');
      },
    });
    const run = await p.run('build --parallel 2');
    expect(run.code, run.output).toBe(1);
    expect(run.stderr).toContain('claude auth login');
  });
});

describe('narrowing', () => {
  test('--task and --spec build what they name and what that waits for, on the branch named', async () => {
    const p = project({
      plan: planOf('One', 'Two', 'Three\n  - after: T2', 'Four\n  - spec: specs/auth.md#AC1'),
      files: { 'specs/auth.md': '- AC1: x' },
      config: { exam: false },
    });
    p.write({ '.git/hooks/post-checkout': '#!/bin/sh\necho no lfs; exit 2\n' });
    const first = await p.run('build --task t3 --branch night');
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('no lfs') });
    expect(p.landed()).toEqual(['T2', 'T3']);
    p.git('-c', 'core.hooksPath=none', 'switch', 'main');
    expect(p.landed()).toEqual([]);
    expect((await p.run('build --spec auth --branch night')).code).toBe(0);
    expect(p.landed()).toEqual(['T2', 'T3', 'T4']);
    expect(await p.run('build --spec billing')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The plan cites: auth'),
    });
  });

  test("one task's partial work does not land with another, and is there when its turn comes", async () => {
    const p = project({
      plan: planOf('One', 'Two'),
      agent: (a) => (a.task === 'T1' && a.attempt === 1 ? a.write('half.txt') : a.finish()),
    });
    await p.run('build 1');
    expect((await p.run('build --task T2')).code).toBe(0);
    expect(p.exists('half.txt')).toBe(false);
    expect((await p.run('build')).code).toBe(0);
    expect(p.git('show', '--name-only', '--format=', 'HEAD')).toContain('half.txt');
  });
});

test('--economy starts on the executor model, and moves up after a failed attempt', async () => {
  const p = project({
    plan: planOf('Easy', 'Hard'),
    agent: (a) => (a.task === 'T2' && a.attempt === 1 ? 'Hm.' : a.finish()),
  });
  const run = await p.run('build --economy');
  expect(p.calls().map(({ args }) => args[args.indexOf('--model') + 1])).toEqual(['sonnet', 'sonnet', 'opus']);
  expect(run.stdout).toMatch(/claude\/sonnet: 2 calls, \$0\.50\n +claude\/opus: 1 call, \$0\.25/);
  const stablePart = ({ brief }) => brief.slice(0, brief.indexOf('# Your task'));
  expect(new Set(p.calls().map(stablePart)).size).toBe(1);
});
