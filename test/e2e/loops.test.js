import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plan/parse.ts';
import { listing } from '../support/listing.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const LOOPS = '.git/vralphy/loops';
const loopsOf = async (p, more = '') => (await listing(p, `loops${more}`)).loops;
const recordOf = (p) => JSON.parse(p.read(`${LOOPS}/${readdirSync(p.path(LOOPS))[0]}/loop.json`));
const tasksOf = (p) => parsePlan(p.read(PLAN)).tasks;
const workerIn = (p, n) => join(p.home, '.local/state/vralphy/worktrees/repo', `worker-${n}`);
const snapshot = (p) => [p.git('rev-parse', 'HEAD'), p.git('status', '--porcelain'), p.git('ls-files', '--stage')];

async function built(p, args = 'build --worktree') {
  await succeeds(p, args);
  return recordOf(p);
}

async function succeeds(p, args, options) {
  const result = await p.run(args, options);
  expect(result.code, result.output).toBe(0);
  return result;
}

test("a loop carries the user's uncommitted specs and plan, and a merge leaves their other work alone", async () => {
  const p = project({ files: { 'mine.txt': 'one\n', 'staged.txt': 'one\n' } });
  const plan = '# Plan\n\n- [ ] One\n  - check: `test -f specs/a.md`\n- [ ] Two é\n';
  for (const key of ['commitEncoding', 'logOutputEncoding']) p.git('config', `i18n.${key}`, 'ISO-8859-1');
  p.write({ [PLAN]: plan, 'specs/a.md': '# A\n', 'mine.txt': 'two\n', 'staged.txt': 'two\n', 'new.txt': 'new\n' });
  p.git('add', 'staged.txt');
  const before = snapshot(p);

  const loop = await built(p);
  expect(await loopsOf(p)).toMatchObject([{ state: 'ready', costUsd: 0.5, tasks: { done: 2 } }]);
  expect(snapshot(p)).toEqual(before);
  expect(p.read(PLAN)).toBe(plan);
  const diff = (await succeeds(p, `loops diff ${loop.branch} --stat`)).stdout;
  expect(diff).toContain('T2.txt');
  expect(diff).not.toContain('specs/a.md');
  expect((await succeeds(p, `loops merge ${loop.id} --dry-run`)).stdout).toMatch(/would land .* Two/);
  expect(snapshot(p)).toEqual(before);

  // The ids that the tasks get here are no longer those that they had in the loop.
  p.write({ [PLAN]: plan.replace('- [ ] One', '- [ ] Zero\n- [ ] One') });
  await succeeds(p, `loops merge ${loop.id.slice(0, 3)}`);
  expect(await p.states()).toEqual({ T1: 'open', T2: 'done', T3: 'done' });
  expect(p.landed()).toEqual(['T2', 'T3']);
  expect(p.git('log', '-1', '--encoding=UTF-8', '--format=%s')).toBe('Two é');
  expect(p.git('status', '--porcelain')).toBe(' M mine.txt\nM  staged.txt\n?? new.txt');
  expect(p.git('log', '--merges')).toBe('');
  expect((await p.journal()).filter(({ type }) => type === 'landed')).toHaveLength(2);
  expect((await succeeds(p, `loops merge ${loop.id}`)).stdout).toContain('nothing to land');

  await succeeds(p, 'loops prune');
  expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(p.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(await loopsOf(p)).toEqual([]);
  const { tasks } = await p.json('report');
  expect(tasks.map(({ commit }) => commit)).toEqual(p.git('rev-parse', 'HEAD~', 'HEAD').split('\n'));
  expect(await loopsOf(p, ' list --all')).toMatchObject([{ state: 'merged', worktree: null }]);
  expect((await succeeds(p, `loops logs ${loop.id}`)).stdout).toMatch(/done +T2 Two/);
  const { history } = await listing(p, `loops history ${loop.id}`);
  expect(history.map(({ what }) => what).join(' ')).toBe('started landed landed ended merge merge pruned');
});

test('loops run side by side; merged, a task lands once and new tasks get ids of their own', async () => {
  const p = project({
    async agent(a) {
      const name = process.env.WHO;
      a.signal(name);
      await a.waitFor('go');
      if (a.task === 'T1')
        a.editPlan((plan) => `${plan}- [ ] T2 From ${name}\n- [ ] T3 After ${name}\n  - after: T2\n`);
      a.write(a.task === 'T1' ? 'one.txt' : `${name}-${a.task}.txt`, name);
      a.tick();
    },
  });
  const runs = [];
  for (const WHO of ['a', 'b']) {
    runs.push(p.run('build 2 --worktree', { env: { WHO } }));
    await p.waitFor(WHO);
  }
  const loops = await loopsOf(p);
  expect(loops.map(({ state }) => state)).toEqual(['running', 'running']);
  p.write({ [PLAN]: planOf('One', 'Mine') });
  for (const verb of ['merge', 'discard', 'resume']) {
    expect(await p.run(`loops ${verb} ${loops[0].id}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is running'),
    });
  }
  const following = p.run(`loops logs ${loops[0].id} --follow`);
  p.signal('go');
  expect((await Promise.all(runs)).map(({ code }) => code)).toEqual([0, 0]);
  expect((await following).stdout).toMatch(/done +T2 From a/);

  await succeeds(p, `loops merge ${loops[0].id}`);
  expect((await succeeds(p, `loops merge ${loops[1].id}`)).output).toContain('T1 is done here already');
  const tasks = tasksOf(p);
  const byTitle = Object.fromEntries(tasks.map((task) => [task.title, task]));
  expect(new Set(tasks.map(({ id }) => id)).size).toBe(6);
  for (const name of ['a', 'b']) {
    expect(byTitle[`After ${name}`]).toMatchObject({ state: 'open', after: [byTitle[`From ${name}`].id] });
  }
  expect(p.landed()).toEqual(['T1', byTitle['From a'].id, byTitle['From b'].id]);
  expect(tasks.filter(({ state }) => state === 'done')).toHaveLength(3);
  expect(p.read('one.txt')).toBe('a');
});

test('a conflict or a red check holds back its commit and what waits for it, until a retry', async () => {
  const p = project({ plan: planOf('One', 'Two\n  - after: T1', 'Three', 'Four', 'Five') });
  const loop = await built(p);
  p.git('branch', '--move', loop.branch, 'renamed');
  const ownCheck = p.read(PLAN).replace('Three', 'Three\n  - check: `test -f wanted`');
  p.commit({ 'T1.txt': 'mine\n', [PLAN]: ownCheck });
  p.write({ 'T5.txt': 'untracked\n' });
  expect((await p.run(`loops retry ${loop.id}`)).stderr).toContain('No merge');

  expect((await p.run(`loops merge ${loop.id}`)).code).toBe(3);
  const [held] = await loopsOf(p);
  expect(held.state).toBe('conflict');
  expect(held.held.map(({ reason }) => reason)).toEqual([
    'it conflicts in T1.txt',
    'T2 waits for T1',
    expect.stringContaining('test -f wanted'),
    expect.stringContaining('your checkout is in the way'),
  ]);
  expect(await p.states()).toEqual({ T1: 'open', T2: 'open', T3: 'open', T4: 'done', T5: 'open' });
  expect(p.git('status', '--porcelain')).toBe('?? T5.txt');
  expect(p.read('T5.txt')).toBe('untracked\n');
  expect((await succeeds(p, 'loops prune')).stdout).toContain('nothing to prune');

  for (const path of ['T1.txt', 'T5.txt']) rmSync(p.path(path));
  p.commit({ wanted: '' });
  await succeeds(p, `loops retry ${loop.id}`);
  expect(p.landed()).toEqual(['T4', 'T1', 'T2', 'T3', 'T5']);
  expect(await loopsOf(p)).toMatchObject([{ state: 'merged', held: [] }]);
});

test('a merge checks what the hooks leave, follows a branch that moves, and brings a parked reason', async () => {
  const p = project({
    plan: planOf('One', 'Two', 'Three', 'Four'),
    agent: (a) => (a.task === 'T4' ? a.note('question: Which colour?') : a.finish()),
  });
  const parked = await p.run('build --worktree');
  const loop = recordOf(p);
  expect(parked).toMatchObject({
    code: 3,
    stdout: expect.stringContaining(`\nTo go on: vralphy loops resume ${loop.id}\n`),
  });
  const hook = `#!/bin/sh
staged=$(git diff --cached --name-only)
case $staged in *T1.txt*) echo 'Not T1'; exit 1;; *T2.txt*) touch broken; git add broken;; esac`;
  writeFileSync(p.path('.git/hooks/pre-commit'), hook, { mode: 0o755 });
  const flag = (name) => join(p.env.FAKE_ENGINE_DIR, `signal-${name}`);
  const slow = `if test -f T3.txt; then touch ${flag('checking')}; until test -f ${flag('go')}; do sleep 0.05; done; fi`;
  p.commit({ '.vralphy/config.json': JSON.stringify({ checks: [CHECK, slow], sandbox: 'off' }) });

  const stopped = p.run(`loops merge ${loop.id}`);
  await p.waitFor('checking');
  await succeeds(p, 'stop');
  expect((await stopped).output).toContain('Stopped, as you asked.');
  expect(recordOf(p).held.map(({ subject }) => subject)).toEqual(['One', 'Two']);
  rmSync(flag('checking'));

  const merging = p.run(`loops merge ${loop.id}`);
  await p.waitFor('checking');
  p.commit({ 'meanwhile.txt': '' });
  p.signal('go');
  const { code, stderr } = await merging;
  expect(code).toBe(3);
  expect(stderr).toContain('a git hook refused the commit: Not T1');
  expect(p.landed()).toEqual(['T3']);
  expect([p.exists('broken'), p.exists('meanwhile.txt')]).toEqual([false, true]);
  expect(tasksOf(p).at(-1)).toMatchObject({ state: 'blocked', question: 'Which colour?' });
});

test('a loop is stopped, resumed with its options, killed, and discarded with its partial work kept', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    async agent(a) {
      if (a.task === 'T1') return a.finish();
      a.write('partial.txt');
      a.write('.env', 'KEY=1\n');
      if (a.attempt === 2) a.sh('git add partial.txt && git commit -m "Unverified"');
      a.write('more.txt');
      a.signal(`try-${a.attempt}`);
      await a.hang();
    },
  });
  const first = p.run('build --worktree --planning-model my-model');
  await p.waitFor('try-1');
  await succeeds(p, 'loops stop');
  expect(await first).toMatchObject({ code: 143, stdout: expect.not.stringContaining('same command') });
  const [loop] = await loopsOf(p);
  expect(loop.state).toBe('stopped');
  expect((await succeeds(p, `loops stop ${loop.id}`)).stdout).toContain('not running');

  const second = p.run(`loops resume ${loop.id}`);
  await p.waitFor('try-2');
  expect(p.calls().at(-1).args).toContain('my-model');
  await succeeds(p, `loops stop ${loop.id} --force`);
  await second;
  expect((await succeeds(p, 'status')).stdout).toContain('loops resume');
  expect((await p.json('status')).root).toBe(loop.worktree);
  await succeeds(p, `loops merge ${loop.id}`);
  expect([p.landed(), p.exists('partial.txt')]).toEqual([['T1'], false]);
  await succeeds(p, 'loops prune');
  expect(await loopsOf(p)).toMatchObject([{ state: 'crashed' }]);

  const fromHook = { env: { GIT_DIR: p.path('.git'), GIT_WORK_TREE: p.root } };
  const { stdout } = await succeeds(p, `loops discard ${loop.id}`, fromHook);
  const [{ state, ref }] = await loopsOf(p, ' --all');
  expect([state, existsSync(loop.worktree)]).toEqual(['discarded', false]);
  const kept = p.git('ls-tree', '--name-only', ref).split('\n');
  expect(kept).toEqual(expect.arrayContaining(['T1.txt', 'partial.txt', 'more.txt']));
  expect(kept).not.toContain('.env');
  expect(readFileSync(join(/Copied \.env to (.*)/.exec(stdout)[1], '.env'), 'utf8')).toBe('KEY=1\n');
  expect(await p.run(`loops resume ${loop.id}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(ref) });
});

test('beside a run that holds the checkout, a loop is built and entered, and no merge, stop or prune harms the run', async () => {
  const p = project({
    async agent(a) {
      a.finish();
      if (a.call === 1) await a.hang();
    },
  });
  const worker = workerIn(p, 1);
  p.git('worktree', 'add', '--quiet', '--detach', worker);
  const holder = p.run('build');
  await p.waitFor('hanging');
  const loop = await built(p);
  // The other run's tick is not verified, so the loop had the task to do.
  expect(p.calls()).toHaveLength(2);

  writeFiles(p.bin, { shell: '#!/bin/sh\npwd\nexit 7\n' });
  const attached = await p.run(`loops attach ${loop.id}`, { env: { SHELL: join(p.bin, 'shell') } });
  expect(attached).toMatchObject({ code: 7, stdout: `${loop.top}\n` });
  expect((await p.run(`loops discard ${loop.id}`, { cwd: loop.top })).code).toBe(2);
  expect(await p.run('loops logs nothing')).toMatchObject({ code: 2, stderr: expect.stringContaining('no loop') });

  const reused = { pid: holder.child.pid, started: 'earlier' };
  p.write({ [`${LOOPS}/${loop.id}/loop.json`]: JSON.stringify({ ...loop, process: reused }) });
  expect((await succeeds(p, `loops stop ${loop.id} --force`)).stdout).toContain('not running');
  expect((await p.run(`loops merge ${loop.id}`)).stderr).toContain('holds this checkout');
  expect((await succeeds(p, 'loops prune')).stderr).toContain('a run is under way');
  expect(existsSync(worker)).toBe(true);
  holder.child.kill('SIGINT');
  expect((await holder).code).toBe(130);
});

test("prune removes workers' worktrees only when none has changes", async () => {
  const p = project();
  const workers = [1, 2].map((n) => workerIn(p, n));
  const own = join(p.base, 'worker-3');
  for (const top of [...workers, own]) p.git('worktree', 'add', '--quiet', '--detach', top);
  writeFiles(workers[1], { 'partial.txt': '' });
  expect((await succeeds(p, 'loops prune')).stderr).toContain('has uncommitted changes');
  p.git('-C', workers[1], 'add', '-A');
  p.git('-C', workers[1], 'commit', '-m', 'Not landed');
  await succeeds(p, 'loops prune');
  expect([...workers, own].map(existsSync)).toEqual([false, false, true]);
  expect(p.git('log', '--format=%s', '--glob=refs/vralphy/workers')).toContain('Not landed');
});

test("a loop goes on once the project's folder is moved and git has repaired its worktree", async () => {
  const p = project({ plan: planOf('One', 'Two') });
  const { id } = await built(p, 'build 1 --worktree');
  const cwd = join(p.base, 'moved');
  renameSync(p.root, cwd);
  execFileSync('git', ['worktree', 'repair'], { cwd, env: p.env, stdio: 'pipe' });
  expect((await succeeds(p, `loops resume ${id}`, { cwd })).stdout).toMatch(/done +T2 Two/);
});

test('a plan that a filter encrypts is merged as it reads', async () => {
  const p = project({ plan: null, files: { '.gitattributes': '*.md filter=secret\n' } });
  for (const way of ['clean', 'smudge']) p.git('config', `filter.secret.${way}`, 'tr a-z n-za-m');
  p.commit({ [PLAN]: planOf('One') });
  await succeeds(p, `loops merge ${(await built(p)).id}`);
  expect(p.read(PLAN)).toBe(planOf('One').replace('[ ]', '[x]'));
});

test('a project in a subfolder, with a plan that git ignores, is built and merged', async () => {
  const files = { '.gitignore': `${PLAN}\n`, 'app/.vralphy/config.json': JSON.stringify({ checks: [CHECK] }) };
  const p = project({ plan: null, config: null, files: { ...files, [`app/${PLAN}`]: planOf('One', 'Two') } });
  const inApp = { cwd: p.path('app') };
  await succeeds(p, 'build --worktree', inApp);
  await succeeds(p, `loops merge ${recordOf(p).id}`, inApp);
  expect(p.landed()).toEqual(['T1', 'T2']);
  expect(p.read(`app/${PLAN}`)).toBe(planOf('One', 'Two').replaceAll('[ ]', '[x]'));
});

test("a merge installs a task's new dependencies before it checks them, and takes a rebased loop", async () => {
  const manifest = (...names) => JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) });
  const p = project({
    files: { '.gitignore': 'node_modules\n', 'package.json': manifest('old'), 'package-lock.json': '{}' },
    config: { checks: ['test "$(cat package.json)" = "$(cat node_modules/installed)"'] },
    data: manifest('old', 'new'),
    agent(a, text) {
      a.write('package.json', text);
      a.sh('npm install');
      a.finish();
    },
  });
  rmSync(join(p.bin, 'npm'), { force: true });
  writeFiles(p.bin, { npm: '#!/bin/sh\nmkdir -p node_modules && cp package.json node_modules/installed\n' });
  const loop = await built(p, 'build --worktree --review never');
  p.commit({ 'T1.txt': 'mine\n', 'other.txt': '' });
  expect((await p.run(`loops merge ${loop.id}`)).code).toBe(3);

  p.git('-C', loop.top, 'rebase', '--strategy-option=theirs', 'main');
  expect((await listing(p, `loops diff ${loop.id}`)).diff).toMatch(/^(?![^]*other\.txt)[^]*T1\.txt/);
  await succeeds(p, `loops retry ${loop.id}`);
  expect([p.landed(), p.read('T1.txt')]).toEqual([['T1'], 'T1\n']);
});

test.each([
  ['writes around its message', 'printf "#12 %s (AB-1)\\n\\nSee the tracker.\\n" "$(cat "$1")"', '#12 One'],
  ['makes one line of its message', 'echo AB-1 $(cat "$1")', 'AB-1 One Vralphy-Task: T1'],
])('a task is merged and dropped when a hook %s', async (_, edit, subject) => {
  const p = project({ files: { stamp: '' }, config: { checks: ['test ! -f later.txt || echo seen > stamp'] } });
  p.git('config', 'branch.main.mergeOptions', '--squash');
  p.git('config', 'grep.patternType', 'fixed');
  p.git('config', 'commit.cleanup', 'strip');
  p.write({ '.git/hooks/commit-msg': `#!/bin/sh\n${edit} > "$1.new" && mv "$1.new" "$1"\n` });
  const loop = await built(p);
  p.commit({ 'later.txt': 'mine' });
  p.write({
    '.git/hooks/pre-commit': `#!/bin/sh\ngrep -q neat ${PLAN} || { printf '\\nneat\\n' >> ${PLAN}; exit 1; }\n`,
  });
  await succeeds(p, `loops merge ${loop.id}`);
  expect([await p.states(), p.git('log', '-1', '--format=%s')]).toEqual([{ T1: 'done' }, subject]);
  await succeeds(p, 'review drop T1');
  expect([await p.states(), p.exists('T1.txt')]).toEqual([{ T1: 'open' }, false]);
  expect(p.git('log', '-1', '--format=%b')).toMatch(/^Vralphy-Reverts: T1/m);
});

test('in a loop, a squash of two tasks is held back, and a revert by hand reopens its task', async () => {
  const p = project({ plan: planOf('One', 'Two') });
  const { id, top, base, branch } = await built(p);
  const tip = p.git('rev-parse', branch);
  const message = p.git('-C', top, 'log', '--reverse', '--format=%B', `${base}..`);
  p.git('-C', top, 'reset', '--soft', base);
  p.git('-C', top, 'commit', '--message', message);
  expect(await p.run(`loops merge ${id}`)).toMatchObject({ code: 3, output: expect.stringMatching(/squashes T1.*T2/) });
  expect(p.git('rev-parse', 'HEAD')).toBe(base);

  p.git('-C', top, 'reset', '--hard', tip);
  p.git('-C', top, 'revert', '--no-edit', tip);
  await succeeds(p, `loops retry ${id}`);
  expect([await p.states(), p.exists('T2.txt')]).toEqual([{ T1: 'done', T2: 'open' }, false]);
  expect(p.git('log', '-1', '--format=%b')).toMatch(/^Vralphy-Reverts: T2/m);
});

test("a loop gives each warning once, and its header counts on the tasks' own checks", async () => {
  const p = project({ plan: planOf('One\n  - check: `test -f T1.txt`'), config: { checks: [] } });
  const { output } = await succeeds(p, 'build --worktree --reasoning-effort minimal');
  expect(output.match(/no "minimal" effort/g)).toHaveLength(1);
  expect(output).toContain("checks: none yet but each task's own");
});
