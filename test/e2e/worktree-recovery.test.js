import { cpSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changes, deathIsRecorded, exits, filesOf } from '../support/checkout.js';
import { PLAN, project } from '../support/project.js';

/** The first call writes the work and waits for the signal `go`. Later calls only tick, so lost work shows. */
const waiting = (options) =>
  project({
    config: { sandbox: 'off', review: 'never' },
    files: { 'list.txt': 'a\n-\n-\n-\nb\n' },
    async agent(a) {
      if (a.call === 1) {
        a.sh("sed -i 's/a/work/' list.txt; touch work.txt");
        a.signal('written');
        await a.waitFor('go');
      }
      a.tick();
    },
    ...options,
  });

async function killedWhileWaiting(p, command = 'build', meanwhile = () => {}) {
  const killed = p.run(command);
  await p.waitFor('written');
  meanwhile();
  killed.child.kill('SIGKILL');
  await killed;
  await deathIsRecorded(p);
}

const worktreeOf = (p) => /^worktree (.*worker-1)$/m.exec(p.git('worktree', 'list', '--porcelain'))[1];

test('a kill at any step of a move onto a new commit keeps the work, and only the work', {
  timeout: 600_000,
}, async () => {
  let step = 1;
  for (; ; step++) {
    const p = waiting();
    const git = realpathSync(join(p.bin, 'git'));
    rmSync(join(p.bin, 'git'));
    // Each command that writes is a step. A checkout is cut off halfway, with one new file written and the index locked.
    p.write({
      '../bin/git': `#!/bin/sh
        [ -f ~/pid ] && [ -f .git ] || exec '${git}' "$@"
        case " $* " in *' checkout '*|*' read-tree '*|*' cherry-pick '*|*' reset '*|*' update-ref '*) ;; *) exec '${git}' "$@" ;; esac
        echo >> ~/steps
        [ $(wc -l < ~/steps) = ${step} ] || exec '${git}' "$@"
        case " $* " in
          *' checkout '*' --force '*) echo half > theirs.txt; touch "$('${git}' rev-parse --git-dir)/index.lock" ;;
          *) '${git}' "$@" ;;
        esac
        kill -9 $(cat ~/pid); rm ~/pid`,
    });
    const first = p.run('build');
    await p.waitFor('written');
    p.commit({ 'list.txt': 'a\n-\n-\n-\ntheirs\n', 'theirs.txt': 'whole\n' });
    p.write({ '../home/pid': String(first.child.pid) });
    p.signal('go');
    if ((await first).signal === null) break;
    const { output } = await exits(p, 0);
    const story = `Killed at step ${step}:\n${output}`;
    expect([filesOf(p), changes(p)], story).toEqual([[PLAN, 'list.txt', 'work.txt'], '']);
    expect(p.read('list.txt'), story).toBe('work\n-\n-\n-\ntheirs\n');
  }
  expect(step).toBeGreaterThan(5);
});

test("a kill as checked work is unstaged does not make a check's output of its new files", async () => {
  const p = project({
    config: { sandbox: 'off', review: 'never', checks: ['[ ! -f broken ] || ! touch ~/checked report.txt'] },
    files: { '.gitignore': 'logs\n' },
    agent(a) {
      a.sh(a.call === 1 ? 'mkdir logs; touch logs/view.js work.txt broken; git add --force logs' : 'rm broken');
      a.tick();
    },
  });
  const git = realpathSync(join(p.bin, 'git'));
  rmSync(join(p.bin, 'git'));
  p.write({
    '../bin/git': `#!/bin/sh
      '${git}' "$@" || exit
      case " $* " in *' --intent-to-add '*) ! rm ~/checked 2>/dev/null || [ -f ~/killed ] || { touch ~/killed; kill -9 $PPID; } ;; esac`,
  });
  expect((await p.run('build')).signal).toBe('SIGKILL');
  await exits(p, 0);
  expect(filesOf(p)).toEqual([PLAN, 'logs/view.js', 'work.txt']);
});

test.each(['build', 'build --in-place'])('%s never commits the temporary file of the plan', async (command) => {
  const p = waiting();
  p.write({ [`${PLAN}.1`]: 'my backup' });
  await killedWhileWaiting(p, command, () => {
    for (const top of command === 'build' ? [p.root, worktreeOf(p)] : [p.root])
      for (const name of [PLAN, '.vralphy/memories.md']) cpSync(p.path(PLAN), join(top, `${name}.2718281828`));
  });
  await exits(p, 0, command);
  expect([p.git('ls-files', '*.2718281828'), changes(p)]).toEqual(['', `?? ${PLAN}.1`]);
});

test('a worktree that was deleted after a kill is made again', async () => {
  const p = waiting();
  await killedWhileWaiting(p);
  rmSync(worktreeOf(p), { recursive: true });
  await exits(p, 0);
  expect(p.landed()).toEqual(['T1']);
});

test('a copy of a project leaves the work in the worktree of the original', async () => {
  const p = waiting();
  await killedWhileWaiting(p);
  const cwd = join(p.base, 'copy');
  cpSync(p.root, cwd, { recursive: true });
  await exits(p, 0, 'build', { cwd });
  await exits(p, 0, 'loops prune', { cwd });
  await exits(p, 0);
  expect(filesOf(p)).toContain('work.txt');
});

test('an ignored file that was added by force, and the tick, survive a move onto a new commit', async () => {
  const p = project({
    files: { '.gitignore': 'logs\n' },
    async agent(a) {
      a.write('logs/view.js');
      a.sh('git add --force logs');
      a.signal('written');
      await a.waitFor('go');
      a.tick();
    },
  });
  const running = exits(p, 0);
  await p.waitFor('written');
  p.commit({ 'theirs.txt': '' });
  p.signal('go');
  await running;
  expect(filesOf(p)).toEqual([PLAN, 'logs/view.js']);
});

test("a check's output does not keep a worktree from being pruned", async () => {
  const p = project({ config: { checks: ['echo passed > report.txt'] } });
  await exits(p, 0);
  expect((await exits(p, 0, 'loops prune')).output).toContain('Removed');
});
