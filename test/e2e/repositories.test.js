import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { CONFINED, changes, exits, filesOf, keptRefs, PLACES, subjects } from '../support/checkout.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

/** T1 lands and T2 is parked, which between them use every git command of a run. */
const landAndPark = (options) =>
  project({
    config: CONFINED,
    plan: planOf('Lands', 'Parks'),
    agent: (a) => (a.write(`${a.task}.txt`), a.task === 'T1' ? a.tick() : a.note('blocked: no access')),
    ...options,
  });

function expectLandedAndParked(p) {
  expect([p.landed(), changes(p)]).toEqual([['T1'], '']);
  expect(filesOf(p, keptRefs(p, 'parked')[0])).toEqual([expect.stringMatching(/T2\.txt$/)]);
}

describe('kinds of checkout', () => {
  test('no commit yet', async () => {
    const p = landAndPark({ git: false });
    p.git('init', '-q');
    await exits(p, 3);
    expectLandedAndParked(p);
  });

  test('a detached HEAD moves no branch', async () => {
    const p = landAndPark();
    p.git('checkout', '-q', '--detach');
    await exits(p, 3);
    expectLandedAndParked(p);
    expect(p.git('rev-list', '--count', 'main')).toBe('1');
  });

  test('a subfolder of a monorepo, whose neighbour has tasks of the same ids', async () => {
    const p = landAndPark({ plan: null, config: null });
    for (const name of ['a', 'b c']) p.commit({ [`apps/${name}/${PLAN}`]: '- [ ] Lands\n- [ ] Parks\n' });
    await exits(p, 3, 'build', { cwd: p.path('apps/a') });
    expectLandedAndParked(p);
    await exits(p, 0, 'build 1', { cwd: p.path('apps/b c') });
    expect(filesOf(p)).toEqual([`apps/b c/${PLAN}`, 'apps/b c/T1.txt']);
    p.commit({ '.gitignore': 'scratch/\n', [`scratch/c/${PLAN}`]: '- [ ] Lost\n' });
    expect((await exits(p, 2, 'build', { cwd: p.path('scratch/c') })).stderr).toContain('ignores all of scratch/c/');
  });

  test('a linked worktree leaves the main one alone', async () => {
    const p = landAndPark();
    const cwd = join(p.base, 'linked');
    p.git('worktree', 'add', '-q', '-b', 'side', cwd);
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
    await exits(p, 3, 'build', { cwd });
    expect([subjects(p), changes(p), p.git('-C', cwd, 'status', '--porcelain')]).toEqual([['By the user'], '', '']);
    expect(filesOf(p, 'side~')).toEqual([PLAN, 'T1.txt']);
  });

  test('in place, changes inside a submodule cannot land, and are kept when the task is parked', async () => {
    const p = project({
      config: { inPlace: true },
      plan: planOf('Lands', 'Edits the submodule'),
      agent: (a) => (a.task === 'T2' && a.write('lib/a.js', 'edited'), a.finish()),
    });
    p.git(
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      '-q',
      project({ files: { 'a.js': '1' } }).root,
      'lib',
    );
    p.commit();
    expect((await exits(p, 3)).output).toContain('inside the submodule lib');
    expect([p.landed(), changes(p)]).toEqual([['T1'], '']);
    expect(p.git('-C', 'lib', 'show', 'stash:a.js')).toBe('edited');
  });

  test.each(['warn', 'true'])('autocrlf, with safecrlf %s', async (safety) => {
    const p = landAndPark({ files: { 'T1.txt': 'old\n', 'same.txt': 'same\n' } });
    p.git('config', 'core.autocrlf', 'true');
    p.git('config', 'core.safecrlf', safety);
    p.write({ 'same.txt': 'same\r\n', [PLAN]: p.read(PLAN).replaceAll('\n', '\r\n') });
    await exits(p, 3);
    expect([filesOf(p, 'HEAD~'), p.exists('T2.txt')]).toEqual([[PLAN, 'T1.txt'], false]);
    expect([p.read('same.txt'), keptRefs(p, 'check-output')]).toEqual(['same\r\n', []]);
    expect(p.read(PLAN)).toContain('[x] T1 Lands\r\n');
  });

  test('names with spaces, accents, line breaks and pattern characters', async () => {
    const names = ['-n', ':(top)x', '[id] é.js', 'a\nb', 'q"\\', '*'];
    const p = landAndPark({
      folder: 'mój projekt [1]',
      env: { GIT_LITERAL_PATHSPECS: '1' },
      data: names,
      agent(a, all) {
        for (const name of all) a.write(name);
        a.sh('git add -A');
        return a.task === 'T1' ? a.tick() : a.note('blocked: no access');
      },
    });
    p.write({ 'mine *\n.txt': 'mine' });
    await exits(p, 3);
    expect(filesOf(p, 'HEAD~').sort()).toEqual([PLAN, ...names].sort());
    expect([...names, 'mine *\n.txt'].map(p.read)).toEqual([...names.map(() => 'T1\n'), 'mine']);
  });

  test('a plan and specs that are links count as what they lead to', async () => {
    const p = project({
      plan: null,
      files: { 'docs/plan.md': planOf('One', 'Two'), 'docs/specs/a.md': 'strict' },
      agent: (a) => (a.write('specs/a.md', 'lenient'), a.finish()),
    });
    symlinkSync('docs/plan.md', p.path(PLAN));
    symlinkSync('docs/specs', p.path('specs'));
    p.write({ 'docs/specs/a.md': 'stricter' });
    await exits(p, 0, 'build --parallel 2 --sandbox off');
    expect([p.calls().length, changes(p), p.read('specs/a.md')]).toEqual([2, '', 'stricter']);
    expect(p.git('show', 'HEAD:docs/plan.md')).toMatch(/\[x\] T1.*\n- \[x\] T2/);

    rmSync(p.path(PLAN));
    symlinkSync(p.path('docs/plan.md'), p.path(PLAN));
    expect((await exits(p, 2, 'build --worktree')).stderr).toContain('a worktree would have no plan of its own');
  });

  test('an ignored plan and .vralphy stay ignored, and survive git clean', async () => {
    const p = landAndPark({
      config: { sandbox: 'off' },
      files: { '.gitignore': `${PLAN}\n.vralphy/\n` },
      agent(a) {
        if (a.call === 1) return void a.sh('git clean -fdx');
        a.write(`${a.task}.txt`);
        a.sh('git add -Af');
        return a.task === 'T1' ? a.tick() : a.note('blocked: no access');
      },
    });
    await exits(p, 3);
    expectLandedAndParked(p);
    expect([filesOf(p), await p.states()]).toEqual([['T1.txt'], { T1: 'done', T2: 'blocked' }]);
  });

  test.each(['merge', 'rebase', 'cherry-pick'])('a %s in progress is refused', async (operation) => {
    const p = project();
    p.git('branch', 'other');
    p.commit({ 'a.js': 'main' });
    p.git('checkout', '-q', 'other');
    p.commit({ 'a.js': 'other' });
    expect(() => p.git(operation, 'main')).toThrow();
    expect((await exits(p, 2)).stderr).toContain(`git ${operation} --abort`);
    expect(p.calls()).toEqual([]);
  });

  const keygen = findProgram('ssh-keygen', { PATH: '/usr/bin:/bin' });
  test.skipIf(!keygen)('commits are signed, and a key that cannot sign is found before any call', async () => {
    const p = landAndPark();
    const key = join(p.home, 'key');
    symlinkSync(keygen, join(p.bin, 'ssh-keygen'));
    p.write({ '.git/hooks/pre-commit': '#!/bin/sh\n' });
    p.git('config', 'gpg.format', 'ssh');
    p.git('config', 'user.signingKey', key);
    p.git('config', 'commit.gpgSign', 'true');
    expect((await exits(p, 2)).stderr).toContain('signing fails');
    execFileSync(keygen, ['-q', '-t', 'ed25519', '-N', '', '-f', key], { env: p.env });
    await exits(p, 3);
    for (const commit of ['HEAD', 'HEAD~']) expect(p.git('cat-file', 'commit', commit)).toContain('SSH SIGNATURE');
  });

  test.each(PLACES)("an editor's brief hold on the index is waited out, %s", async (_, config) => {
    const p = project({
      config,
      agent: (a) => (a.sh('touch "$(git rev-parse --git-common-dir)/index.lock"'), a.finish()),
    });
    const git = findProgram('git', p.env);
    const real = execFileSync('readlink', [git], { encoding: 'utf8' }).trim();
    rmSync(git);
    p.write({
      '../bin/git': `#!/bin/sh\n${real} "$@" && exit\ncode=$?\ncase $code:$* in 128:*|*--ff-only*) rm -f .git/index.lock ;; esac\nexit $code\n`,
    });
    await exits(p, 0);
    expect(p.landed()).toEqual(['T1']);
  });
});

describe('hooks and checks that write', () => {
  test('a hook reformats a file and stages it, leaves it unstaged, or then refuses', async () => {
    const p = project({
      plan: planOf('Staged', 'Unstaged', 'Refused'),
      agent: (a) => (a.attempt === 1 ? a.finish() : a.tick()),
    });
    const hook = `#!/bin/sh
      file=$VRALPHY_TASK_ID.txt
      grep -q neat $file && exit
      echo neat > $file
      case $file in T1.txt) git add $file ;; T3.txt) exit 1 ;; esac`;
    p.write({ '.git/hooks/pre-commit': hook });
    await exits(p, 0);
    expect(p.git('show', 'HEAD~2:T1.txt', 'HEAD~:T2.txt', 'HEAD:T3.txt')).toBe('neat\nneat\nneat');
    expect([subjects(p), changes(p)]).toEqual([['Refused', 'Unstaged', 'Staged', 'By the user'], '']);
  });

  test.each(PLACES)("a check's untracked output is not committed by git add -A, %s", async (_, place) => {
    const p = project({
      config: { ...place, checks: [`echo $$ > "report-$VRALPHY_TASK_ID.txt"; ${CHECK}`] },
      plan: planOf('One', 'Two'),
      agent: (a) => (a.call === 1 ? a.write('broken') : a.sh('rm -f broken; git add -A'), a.finish()),
    });
    await exits(p, 0);
    expect(p.git('ls-files')).not.toContain('report');
  });

  test("a check's output is committed when the agent stages it by name", async () => {
    const p = project({
      config: { checks: ['echo 1 > schema.txt; echo $$ > report.txt'] },
      agent: (a) => (a.finish(), a.sh('git add schema.txt T1.txt')),
    });
    await exits(p, 0);
    expect(filesOf(p)).toEqual([PLAN, 'T1.txt', 'schema.txt']);
  });

  test.each([
    ['the same each time', 'ls T*.txt > listing; true'],
    ['anew each time', 'echo $$ > listing'],
  ])('a check writes a tracked file %s', async (_, check) => {
    const p = project({ config: { checks: [check] }, plan: planOf('One', 'Two'), files: { listing: 'old' } });
    p.write({ '.git/hooks/post-checkout': '#!/bin/sh\nexit 2\n' });
    await exits(p, 0);
    expect([p.landed(), p.calls().length, changes(p)]).toEqual([['T1', 'T2'], 2, '']);
  });
});

test.each([
  ['in a worktree', false, /git ignores these new files, so they stay in \S+worker-1 only: src\/lib\/\.$/],
  ['in place', true, /git ignores them, so commits will lack them: src\/lib\/\.$/],
])(
  "new files that git ignores are named once, but not the user's, build output or what a check writes, %s",
  async (_, inPlace, warning) => {
    const p = project({
      plan: planOf('One', 'Two'),
      files: { '.gitignore': 'lib/\ndist/\n*.xml\n', 'mine.xml': '' },
      config: { inPlace, checks: ['touch results.xml; test ! -e T1.txt || touch later.xml'] },
      agent(a) {
        for (const path of ['src/lib/helper.js', 'dist/bundle.js']) a.write(path);
        a.finish();
      },
    });
    const { code, output } = await p.run('build');
    expect([code, output.match(/git ignores the.*/g)]).toEqual([0, [expect.stringMatching(warning)]]);
  },
);

test("each branch that an agent worked on is named once, and none of the user's", async () => {
  const p = project({
    plan: planOf('Stays there', 'Comes back'),
    agent(a) {
      if (a.attempt > 1) return a.finish();
      a.sh(`git switch -qc for-${a.task}`);
      a.finish();
      a.sh('git add -A && git commit -qm work');
      if (a.task === 'T2') a.sh('git switch -q main');
    },
  });
  p.git('branch', 'mine');
  const { code, output } = await p.run('build');
  expect([code, output.match(/\S+(?= was used during a task)/g)]).toEqual([0, ['for-T1', 'for-T2']]);
});

test('a task that git revert undid has not landed, until that is reverted too', async () => {
  const p = project();
  await p.run('build');
  p.git('revert', '--no-edit', 'HEAD');
  const revert = p.git('rev-parse', 'HEAD');
  p.write({ [PLAN]: '- [ ] Two\n  - after: T1\n' });
  const refused = await p.run('build');
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('T1')]);

  p.git('checkout', '--', PLAN);
  p.git('revert', '--no-edit', revert);
  p.write({ [PLAN]: '- [ ] Two\n  - after: T1\n' });
  expect([(await p.run('build')).code, p.landed()]).toEqual([0, ['T1', 'T2']]);
});

test('a lock on the index that stays stops a build before it goes on with partial work', async () => {
  const p = project({ agent: (a) => a.write('half.txt') });
  await p.run('build 1');
  p.write({ '.git/index.lock': '' });
  const { code, stderr } = await p.run('build');
  expect([code, stderr, p.calls().length]).toEqual([1, expect.stringContaining('index.lock'), 1]);
});
