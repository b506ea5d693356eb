import { spawnSync } from 'node:child_process';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { PLAN, planOf, project, SYSTEM_PATH } from '../support/project.js';

const GUIDE = '.vralphy/AGENTS.md';

/** A run in which T1 has landed, and T2 waits for `goOn`. */
async function midRun(prepare = () => {}) {
  const p = project({
    plan: planOf('One', 'Two\n  - after: T1'),
    files: { 'mine.txt': 'old' },
    async agent(a) {
      if (a.task === 'T2' && a.attempt > 1) return a.tick();
      a.signal(a.task);
      if (a.task === 'T2') await a.waitFor('go');
      a.finish();
    },
  });
  prepare(p);
  const running = p.run('build');
  await p.waitFor('T2');
  const goOn = () => {
    p.signal('go');
    return running;
  };
  return { ...p, goOn };
}

test.each(['reset --hard HEAD~', 'revert --no-edit HEAD'])(
  'after git %s, no tick is written where its work is not',
  async (command) => {
    const p = await midRun();
    p.git(...command.split(' '));
    expect(await p.goOn()).toMatchObject({ code: 1, stderr: expect.stringContaining('T1 left the branch') });
    expect([p.git('status', '--porcelain'), await p.states()]).toEqual(['', { T1: 'open', T2: 'open' }]);
    expect((await p.run('build')).code).toBe(0);
    expect(p.read('T1.txt') + p.read('T2.txt')).toBe('T1\nT2\n');
  },
);

test('after a switch to an older branch, no tick is written where its work is not', async () => {
  const p = await midRun();
  p.git('switch', '--create', 'old', 'HEAD~');
  const { code, output } = await p.goOn();
  expect([code, output]).toEqual([0, expect.stringContaining('has left main')]);
  expect([p.git('status', '--porcelain'), await p.states()]).toEqual(['', { T1: 'open', T2: 'open' }]);
  p.git('switch', 'main');
  expect((await p.run(/vralphy (loops merge \w+)/.exec(output)[1])).code).toBe(0);
  expect(p.read('T1.txt') + p.read('T2.txt')).toBe('T1\nT2\n');
});

const hasReftable = spawnSync(findProgram('git', { PATH: SYSTEM_PATH }), ['refs', 'migrate', '-h']).stdout.includes(
  '--ref-format',
);

test.skipIf(!hasReftable)('a switch of branch is noticed where the refs are in a reftable', async () => {
  const p = await midRun((q) => q.git('refs', 'migrate', '--ref-format=reftable'));
  p.git('switch', '--create', 'other');
  expect(await p.goOn()).toMatchObject({ code: 0, output: expect.stringContaining('has left main') });
  expect(p.landed()).toEqual(['T1']);
});

test("a tick that an editor's old text undid is put back, and a stash that the user pops stays popped", async () => {
  const p = await midRun((q) => {
    q.write({ 'mine.txt': 'new' });
    q.git('stash');
  });
  p.write({ [PLAN]: planOf('One', 'Two\n  - after: T1\n  - My note') });
  p.git('stash', 'pop');
  const run = await p.goOn();
  expect(run.code, run.output).toBe(0);
  expect(p.read(PLAN)).toMatch(/\[x\] T1[^]*\[x\] T2[^]*My note/);
  expect(p.git('stash', 'list')).toBe('');
  const [advice, ...again] = run.stderr.match(/stash store \S+/g);
  p.git(...advice.split(' '));
  expect([again, p.git('show', 'stash:mine.txt')]).toEqual([[], 'new']);
});

test("the report's way to discard a run spares the commit that the user made during it", async () => {
  const p = await midRun();
  p.commit({ 'mine.txt': 'new' });
  await p.goOn();
  const { run } = (await p.json('report')).commands.find(({ to }) => to === 'discard it all');
  p.git(...split(run).slice(1));
  expect([p.git('ls-files', '*.txt'), p.read('mine.txt')]).toEqual(['mine.txt', 'new']);
  expect(p.git('log', '-2', '--format=%s')).toBe('Revert "One"\nRevert "Two"');
});

test('workers that all add to the guide keep their own work and every line, in one attempt each', async () => {
  const p = project({
    plan: planOf('One', 'Two', 'Three', 'Four'),
    files: { [GUIDE]: '# Guide\n' },
    async agent(a) {
      a.signal(a.task);
      for (const id of ['T1', 'T2', 'T3', 'T4']) await a.waitFor(id);
      a.fs.appendFileSync('.vralphy/AGENTS.md', `- From ${a.task}\n`);
      a.finish();
    },
  });
  const run = await p.run('build --parallel 4');
  expect([run.code, p.calls().length], run.output).toEqual([0, 4]);
  const order = p.landed();
  expect(p.read(GUIDE)).toBe(`# Guide\n${order.map((id) => `- From ${id}\n`).join('')}`);
  expect(p.git('log', '--reverse', '--format=', '--name-only', '--', 'T?.txt').match(/T\d/g)).toEqual(order);
});

test("a loop's lines in the guide merge with the user's", async () => {
  const p = project({
    files: { [GUIDE]: '# Guide\n' },
    agent(a) {
      a.fs.appendFileSync('.vralphy/AGENTS.md', '- Theirs\n');
      a.finish();
    },
  });
  await p.run('build --worktree --branch side');
  p.commit({ [GUIDE]: '# Guide\n- Mine\n' });
  const merge = await p.run('loops merge side');
  expect([merge.code, p.read(GUIDE)], merge.output).toEqual([0, '# Guide\n- Mine\n- Theirs\n']);
});

test('the file that git moves aside for a folder of the same name cannot land', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    files: { lib: 'a\nb\nc\n' },
    async agent(a) {
      if (a.task === 'T1') {
        await a.waitFor('edited');
        a.sh('rm lib; mkdir lib; echo x > lib/index');
      } else if (a.attempt === 1) {
        a.sh('echo d >> lib');
        a.signal('edited');
        a.sh('until git log main | grep -q "Task: T1"; do sleep 0.05; done');
      } else if (a.attempt === 3) a.sh('rm lib~*');
      a.finish();
    },
  });
  const run = await p.run('build --parallel 2');
  expect([run.code, p.git('ls-files', 'lib*')], run.output).toEqual([0, 'lib/index']);
});

test('what the user writes while plan is paused goes into the next pass', async () => {
  const p = project({
    config: { hooks: { afterAttempt: { run: 'test -f "$FAKE_ENGINE_DIR/signal-edited"', onFailure: 'suspend' } } },
    agent: (a) => a.editPlan((plan) => `${plan}- [ ] Pass ${a.call}\n`),
  });
  const running = p.run('plan 2');
  await expect.poll(() => running.text.output).toContain('vralphy resume');
  p.write({ [PLAN]: `${p.read(PLAN)}- [ ] T3 Mine\n` });
  p.signal('edited');
  await p.run('resume');
  expect((await running).code).toBe(0);
  expect(p.read(PLAN)).toBe(planOf('One', 'Pass 1', 'Mine', 'Pass 2'));
});
