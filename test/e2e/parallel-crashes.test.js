import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killedAt, killStride } from '../support/night.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

/** T1 is rejected once, T2 edits the file that T1 edits, and T3 waits for both. Each agent goes by the tree alone. */
function night() {
  return project({
    config: { sandbox: 'off', checks: [`git write-tree >> "$FAKE_ENGINE_DIR/trees"; ${CHECK}`] },
    plan: planOf('One', 'Two', 'Three\n  - after: T1, T2'),
    files: { 'list.txt': 'T1\n-\n-\n-\nT2\n-\n-\n-\nT3\n' },
    agent(a) {
      const isRetry = a.fs.existsSync('T1.txt');
      a.sh(`rm -f broken; sed -i 's/^${a.task}$/${a.task} done/' list.txt`);
      if (a.task === 'T1' && !isRetry) a.write('broken');
      a.finish();
    },
  });
}

test.each(['journal', 'git'])(
  'a parallel run killed at a %s step goes on, and lands each task once',
  { timeout: 900_000 },
  async (kind) => {
    let kills = 0;
    for (let step = 1; ; step += killStride(7)) {
      const p = night();
      const killed = await p.run('build --parallel 2', { env: killedAt(step, kind) });
      const next = await p.run('build --parallel 2');
      const story = `Killed at step ${step}:\n${killed.output}\n${next.output}`;
      expect(next.code, story).toBe(0);
      expect(p.landed().sort(), story).toEqual(['T1', 'T2', 'T3']);
      expect(p.read('list.txt').match(/done/g), story).toHaveLength(3);
      expect([p.git('status', '--porcelain'), p.read(PLAN).match(/\[x\]/g).length], story).toEqual(['', 3]);
      for (const tree of p.git('log', '--grep=^Vralphy-Task', '--format=%T').split('\n')) {
        expect(p.read('../fake/trees'), story).toContain(tree);
      }
      if (killed.signal === null) break;
      kills++;
    }
    expect(kills).toBeGreaterThan(3);
  },
);

test("a killed worker's work is kept, though an earlier plan landed a task with its id", async () => {
  const p = project({
    async agent(a) {
      if (a.attempt > 1) return a.tick();
      a.finish();
      await a.hang();
    },
  });
  p.git('commit', '--allow-empty', '-m', 'Earlier', '-m', 'Vralphy-Task: T1');
  const running = p.run('build --parallel 2');
  await p.waitFor('hanging');
  running.child.kill('SIGKILL');
  await running;
  await p.run('build --review never');
  expect(p.exists('T1.txt')).toBe(true);
});

test('a worker that is killed as it moves onto the task ahead in the queue does not land that task', async () => {
  const p = project({
    plan: planOf('Gives up later', 'Lands'),
    config: {
      sandbox: 'off',
      checks: ['test "$VRALPHY_TASK_ID" != T1 || { touch ~/../fake/signal-checking; sleep 600; }'],
    },
    async agent(a) {
      if (a.task === 'T2') await a.waitFor('checking');
      return a.task === 'T1' && a.attempt > 1 ? a.note('blocked: no access') : a.finish();
    },
  });
  const git = realpathSync(join(p.bin, 'git'));
  rmSync(join(p.bin, 'git'));
  p.write({
    '../bin/git': `#!/bin/sh
      '${git}' "$@"; code=$?
      for top in ~/.local/state/vralphy/worktrees/*/worker-*; do
        if [ -f ~/pid ] && [ -f "$top/T1.txt" ] && [ -f "$top/T2.txt" ]; then kill -9 $(cat ~/pid); rm ~/pid; fi
      done
      exit $code`,
  });
  const killed = p.run('build --parallel 2');
  p.write({ '../home/pid': String(killed.child.pid) });
  expect((await killed).signal).toBe('SIGKILL');

  const { output } = await p.run('build');
  expect([p.landed(), p.git('ls-files', 'T?.txt')], output).toEqual([['T2'], 'T2.txt']);
});

test.each([
  ['build --parallel 2', []],
  ['loops merge loop', ['build --worktree --branch loop']],
])('a task that is reverted by hand after `%s` was killed as it landed is not ticked again', async (command, first) => {
  const p = project({ agent: (a) => (a.call === 1 ? a.finish() : a.note('blocked: no access')) });
  for (const earlier of first) await p.run(earlier);
  const git = realpathSync(join(p.bin, 'git'));
  rmSync(join(p.bin, 'git'));
  p.write({
    '../bin/git': `#!/bin/sh
      '${git}' "$@"; code=$?
      case "$*" in *--ff-only*) [ -f ~/pid ] && kill -9 $(cat ~/pid) && rm ~/pid ;; esac
      exit $code`,
  });
  const killed = p.run(command);
  p.write({ '../home/pid': String(killed.child.pid) });
  expect((await killed).signal).toBe('SIGKILL');
  p.git('revert', '--no-edit', 'HEAD');

  await p.run('build');
  expect([p.exists('T1.txt'), await p.states()]).toEqual([false, { T1: 'blocked' }]);
});
