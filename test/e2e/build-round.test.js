import { describe, expect, test } from 'vitest';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

const parkedRef = (p, id) => p.git('for-each-ref', '--format=%(refname)', `refs/vralphy/parked/${id}`);

describe('landing', () => {
  test('each task is one commit with its work, its tick and its trailer, in dependency order, however the agent committed', async () => {
    const p = project({
      plan: planOf('First\n  - after: T2', 'Second'),
      agent(a) {
        if (a.task === 'T1') a.sh('touch a.txt && git add -A && git commit -qm early');
        a.finish();
        if (a.task === 'T1') a.sh('git add -A && git commit -qm late');
        return a.task === 'T2' ? 'It works.\n\n`feat(two): add the second`' : 'Done.';
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.landed()).toEqual(['T2', 'T1']);
    expect(p.git('log', '--format=%s')).toBe('First\nfeat(two): add the second\nBy the user');
    expect(p.git('show', '--name-only', '--format=', 'HEAD')).toBe(`${PLAN}\nT1.txt\na.txt`);
    expect(p.git('status', '--porcelain')).toBe('');
    expect(p.calls()).toHaveLength(2);
    expect(run.stdout).toMatch(/done +T2 Second .*\$0\.25 +\+1 -0 +[0-9a-f]{7}/);
    expect(run.output).not.toContain('\u001b');
    expect(await p.json('status')).toMatchObject({
      tasks: { open: 0, done: 2, blocked: 0 },
      run: { state: 'finished', costUsd: 0.5 },
    });
  });

  test('a finished plan costs no call', async () => {
    const p = project({ plan: '- [x] T1 Old\n' });
    expect((await p.run('build')).code).toBe(0);
    expect(p.calls()).toEqual([]);
  });

  test('tasks get ids that were never used, and pruned ones still resolve', async () => {
    const p = project({ plan: planOf('One', 'Two') });
    await p.run('build');
    p.write({ [PLAN]: '\uFEFF* [ ] New\r\n  * after: T2\r\n' });
    expect((await p.run('build')).code).toBe(0);
    expect(p.read(PLAN)).toBe('\uFEFF* [x] T3 New\r\n  * after: T2\r\n');
  });

  test('a count limits the attempts; checks get no input, CI and the variables, and do not run twice on one tree', async () => {
    const p = project({
      config: { checks: ['cat; echo "$CI $VRALPHY_ROLE $VRALPHY_TASK_ID" >> "$FAKE_ENGINE_DIR/seen"'] },
      plan: planOf('One', 'Two'),
    });
    expect((await p.run('build 1')).code).toBe(0);
    expect(await p.states()).toEqual({ T1: 'done', T2: 'open' });
    await p.run('build 1');
    expect(p.read('../fake/seen')).toBe('true build \ntrue build T1\ntrue build T2\n');
  });
});

describe('failing', () => {
  test('a false claim is rejected, and the next attempt gets the failure and the partial work', async () => {
    const p = project({
      agent(a) {
        if (a.attempt === 1) a.write('broken', 'expected 401, got 200');
        else a.fs.renameSync('broken', 'mended');
        a.tick();
        return 'All tests pass.';
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/rejected T1 One +attempt 1\/3/);
    expect(p.calls()[1].brief).toContain('expected 401, got 200');
    expect(p.landed()).toEqual(['T1']);
  });

  test('three failures park a task, keep its work, and leave the rest to go on', async () => {
    const p = project({
      plan: planOf('Bad', 'Needs it\n  - after: T1', 'Good'),
      agent(a) {
        if (a.task === 'T1') a.write('broken', `try ${a.attempt}`);
        a.finish();
        a.sh('git add -A && git commit -qm mine');
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    expect(await p.states()).toEqual({ T1: 'blocked', T2: 'open', T3: 'done' });
    expect(p.git('log', '--format=%s')).toBe('Good\nchore: park T1\nBy the user');
    expect(p.git('show', '--name-only', '--format=', 'HEAD~')).toBe(PLAN);
    expect(p.git('show', `${parkedRef(p, 'T1')}:broken`)).toBe('try 3');
    expect(run.stdout).toContain(`git cherry-pick -n ${parkedRef(p, 'T1')}`);
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('two attempts that change nothing park a task, and three parked tasks end the run', async () => {
    const p = project({ plan: planOf('A', 'B', 'C', 'D'), agent: () => 'Which database should I use?' });
    const run = await p.run('build');
    expect(run.code).toBe(3);
    expect(p.calls().map(({ task }) => task)).toEqual(['T1', 'T1', 'T2', 'T2', 'T3', 'T3']);
    expect(run.stdout).toContain('Which database should I use?');
  });

  test('a failing task is remembered from one run to the next', async () => {
    const p = project({
      agent(a) {
        a.write('broken', `failure ${a.attempt}`);
        a.tick();
      },
    });
    expect((await p.run('build 1')).code).toBe(3);
    expect(p.read(PLAN)).toContain('[ ] T1');
    expect((await p.run('build 2')).code).toBe(3);
    expect(p.calls()[1].brief).toContain('failure 1');
    expect(await p.states()).toEqual({ T1: 'blocked' });
  });

  test("a task's own check runs as it stood, and an engine that crashes has not finished, whatever it ticked", async () => {
    const p = project({
      plan: planOf('One\n  - check: `test -f wanted`'),
      agent(a) {
        a.finish();
        if (a.attempt === 1) return a.editPlan((plan) => plan.replace('test -f wanted', 'true'));
        a.write('wanted');
        a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: 'Working' }] } });
        process.exit(1);
      },
    });
    expect([(await p.run('build 2')).code, p.calls().length, p.landed()]).toEqual([3, 2, []]);
    expect(p.read(PLAN)).toMatch(/\[ \] T1[^]*test -f wanted/);
  });

  test('a question parks at once, and its answer reaches the next brief', async () => {
    const p = project({ agent: (a) => (a.attempt === 1 ? a.note('question: Round up or down?') : a.finish()) });
    const run = await p.run('build');
    expect(run.code).toBe(3);
    expect(run.stdout).toContain('Round up or down?');
    expect((await p.run(['tasks', 'answer', 'T1', 'Half to even'])).code).toBe(0);
    expect((await p.run('build')).code).toBe(0);
    expect(p.calls()[1].brief).toContain('Half to even');
  });
});

describe('the plan as a proposal', () => {
  test('only the assigned task is ticked; notes and new tasks stay; vanished tasks return', async () => {
    const p = project({
      plan: planOf('One', 'Two', 'Three'),
      agent(a) {
        a.finish();
        a.tick('T2');
        a.note('A lesson');
        a.editPlan((plan) => `${plan.replace('- [ ] T3 Three\n', '')}- [ ] Found on the way\n`);
      },
    });
    await p.run('build 1');
    expect(await p.states()).toEqual({ T1: 'done', T2: 'open', T3: 'open', T4: 'open' });
    expect(p.git('show', `HEAD:${PLAN}`)).toContain('A lesson');
  });

  test('a run takes on ten added tasks at most when it began with fewer', async () => {
    const p = project({
      agent(a) {
        a.finish();
        a.editPlan((plan) => `${plan}- [ ] More after ${a.task}\n`);
      },
    });
    expect((await p.run('build')).code).toBe(3);
    expect(p.landed()).toHaveLength(11);
  });
});

describe('the checks', () => {
  test('red checks are fixed first, as a task of its own', async () => {
    const p = project({ files: { broken: 'old fault' }, agent: (a) => (a.sh('rm -f broken'), a.finish()) });
    expect((await p.run('build')).code).toBe(0);
    expect(p.landed()).toEqual(['T2', 'T1']);
    expect(p.calls()[0].brief).toContain('old fault');
  });

  test('red checks are a task that comes first; when it is parked the run ends, and goes on once the user has mended them', async () => {
    const p = project({
      files: { broken: 'old fault' },
      agent: (a) => (a.task === 'T2' ? a.note('blocked: no access') : a.finish()),
    });
    const run = await p.run('build');
    expect(run.code).toBe(3);
    expect(run.stdout).toContain('The checks are red');
    expect(p.calls()).toMatchObject([{ task: 'T2', brief: expect.stringContaining('old fault') }]);
    p.git('rm', '-q', 'broken');
    p.commit();
    expect((await p.run('build')).code).toBe(0);
    expect(await p.states()).toEqual({ T1: 'done' });
  });

  test('without checks a task lands unchecked, until a manifest brings some', async () => {
    const p = project({
      config: { checks: [], review: 'never' },
      plan: planOf('Early', 'Set up tests', 'Late'),
      agent(a) {
        if (a.task === 'T2') a.write('package.json', JSON.stringify({ scripts: { test: 'node check.js' } }));
        if (a.task === 'T2') a.write('check.js', "process.exit(require('fs').existsSync('T3.txt') ? 1 : 0)");
        a.finish();
      },
    });
    const run = await p.run('build 3');
    expect(run.stdout).toMatch(/done +T1 .*unchecked/);
    expect(run.stdout).not.toMatch(/done +T2 .*unchecked/);
    expect(run.stdout).toMatch(/rejected T3 .*npm test failed/);
  });

  test('a failure that passes on the same tree is reported as flaky', async () => {
    const once = 'test ! -f T1.txt || test -f "$FAKE_ENGINE_DIR/once" || { touch "$FAKE_ENGINE_DIR/once"; false; }';
    const p = project({ config: { checks: [once] } });
    const run = await p.run('build');
    expect(run.code).toBe(0);
    expect([p.calls().length, run.stdout]).toEqual([1, expect.stringContaining('flaky')]);
  });

  test('a refusing hook is a failed check', async () => {
    const p = project();
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\n[ -f T1.txt ] || exit 0\necho "no tabs allowed" >&2\nexit 1\n' });
    expect((await p.run('build')).code).toBe(3);
    expect(p.calls()[1].brief).toContain('no tabs allowed');
    expect(p.landed()).toEqual([]);
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('a tree that a hook changed is checked again, and lands only if it passes', async () => {
    const p = project({
      plan: planOf('Passes', 'Fails'),
      config: { checks: [`echo "run $VRALPHY_TASK_ID" >> "$FAKE_ENGINE_DIR/runs"; ${CHECK}`] },
    });
    const hook = '[ -f T2.txt ] && file=broken || file=date\necho $$ >> $file\ngit add $file';
    p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hook}\n` });
    expect((await p.run('build 2')).code).toBe(3);
    expect(p.read('../fake/runs')).toBe('run \nrun T1\nrun T1\nrun T2\nrun T2\nrun T2\n');
    expect(p.landed()).toEqual(['T1']);
  });
});
