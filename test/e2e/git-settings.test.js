// What a task leaves must land as the checks saw it, whatever git has been told to overlook or to run.
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { changes, exits, filesOf, keptRefs } from '../support/checkout.js';
import { PLAN, planOf, project } from '../support/project.js';

const running = (command, { config, ...options } = {}) =>
  project({
    config: { review: 'never', ...config },
    data: command,
    agent: (a, line) => (a.call === 1 && a.sh(line), a.task && a.tick()),
    ...options,
  });
const modes = (p, commit = 'HEAD') => p.git('ls-tree', '-r', '--format=%(objectmode) %(path)', commit).split('\n');
const SCAFFOLD = 'mkdir -p web/inner && echo 1 > web/a.js && echo 2 > web/inner/b.js && git -C web init -q';

describe.each(['build', 'build --in-place', 'run -p Work --runs 1 -n 1 --commit per-iteration'])('%s', (command) => {
  test.each([
    ['with no commit, and another inside it', `${SCAFFOLD} && git -C web/inner init -q`],
    ['staged as a pointer', `${SCAFFOLD} && git -C web add -A && git -C web commit -qm First && git add web`],
  ])("a scaffolder's repository %s lands as plain files, and the user's stays theirs", async (_, line) => {
    const p = running(line);
    p.write({ 'mine/a.js': '' });
    p.git('-C', 'mine', 'init', '-q');
    await exits(p, 0, command);
    expect(filesOf(p).filter((path) => path !== PLAN)).toEqual(['web/a.js', 'web/inner/b.js']);
    expect([changes(p), p.exists('web/.git'), p.exists('mine/.git')]).toEqual(['?? mine/', false, true]);
  });

  test("a mode lands with core.fileMode off, but not one of the user's", async () => {
    const p = running('touch new.sh && chmod +x new.sh old.sh', { files: { 'old.sh': '', 'stale.txt': '' } });
    p.git('config', 'core.fileMode', 'false');
    chmodSync(p.path('stale.txt'), 0o755);
    await exits(p, 0, command);
    expect(modes(p)).toEqual(expect.arrayContaining(['100755 new.sh', '100755 old.sh', '100644 stale.txt']));
  });

  test('a rename of letter case lands with core.ignoreCase on', async () => {
    const p = running('mv button.js Button.js && mv ui UI', { files: { 'button.js': '', 'ui/a.js': '' } });
    p.git('config', 'core.ignoreCase', 'true');
    await exits(p, 0, command);
    expect(p.git('ls-files', '*.js').split('\n')).toEqual(['Button.js', 'UI/a.js']);
    expect([p.exists('Button.js'), p.exists('button.js')]).toEqual([true, false]);
  });
});

test.each(['build', 'build --in-place'])('%s parks a mode and a rename with their task', async (command) => {
  const p = project({
    plan: planOf('Parks', 'Lands'),
    files: { 'a.sh': '', 'b.js': '' },
    agent: (a) =>
      a.task === 'T1' ? (a.sh('chmod +x a.sh && git mv b.js B.js'), a.note('blocked: no access')) : a.finish(),
  });
  p.git('config', 'core.fileMode', 'false');
  p.git('config', 'core.ignoreCase', 'true');
  await exits(p, 3, command);
  expect(filesOf(p)).toEqual([PLAN, 'T2.txt']);
  expect(modes(p, keptRefs(p, 'parked')[0])).toEqual(expect.arrayContaining(['100755 a.sh', '100644 B.js']));
});

test.each(['build', 'build --worktree'])('%s has every file of a sparse checkout', async (command) => {
  const p = running('echo new > far/a.js', { files: { 'far/a.js': '' }, config: { checks: ['test -f far/a.js'] } });
  p.git('sparse-checkout', 'set', '--sparse-index', '.vralphy');
  await exits(p, 0, command);
  expect([p.git('log', '--all', '--format=%s', '--', 'far'), p.exists('far')]).toEqual(['One\nBy the user', false]);
});

test('a filter converts files in a worktree, with keys from the git folder as git-crypt has them', async () => {
  const p = running('echo secret > new.enc', { config: { checks: ['grep plain old.enc'] } });
  p.write({ '.git/git-crypt/key': 'tr a-z n-za-m', '.git/hooks/pre-commit': '#!/bin/sh\ngit add -u\n' });
  for (const way of ['clean', 'smudge'])
    p.git('config', `filter.x.${way}`, 'sh "$(git rev-parse --git-dir)/git-crypt/key"');
  p.git('config', 'filter.x.required', 'true');
  p.commit({ '.gitattributes': '*.enc filter=x\n', 'old.enc': 'plain\n' });
  await exits(p, 0);
  expect([p.git('show', 'HEAD:new.enc'), p.read('new.enc')]).toEqual(['frperg', 'secret\n']);
});

describe('hooks in a worktree', () => {
  const NAMING = '#!/bin/sh\necho "$(git branch --show-current): $(cat "$1")" > "$1"\n';
  const HUSKY = {
    '.husky/_/.gitignore': '*\n',
    '.husky/_/commit-msg': '#!/bin/sh\nsh "$(dirname "$(dirname "$0")")/commit-msg" "$@"\n',
    '.husky/commit-msg': NAMING,
  };

  test.each([
    ['committed', '.githooks', { '.githooks/commit-msg': NAMING }, true],
    ['untracked', '.githooks', { '.githooks/commit-msg': NAMING }, false],
    ['in the git folder', '.git/hooks', { '.git/hooks/commit-msg': NAMING }, false],
    ["behind husky's ignored stubs", '.husky/_', HUSKY, true],
  ])('run under a relative core.hooksPath when they are %s', async (_, path, files, isCommitted) => {
    const p = project();
    p[isCommitted ? 'commit' : 'write'](files);
    p.git('switch', '-qc', 'ABC-1');
    p.git('config', 'core.hooksPath', path);
    await exits(p, 0);
    expect([p.git('log', '-1', '--format=%s'), filesOf(p)]).toEqual(['ABC-1: One', [PLAN, 'T1.txt']]);
  });

  test('a kill inside a post-commit hook leaves the branch where it was, and the task lands once', async () => {
    const p = project({ config: { sandbox: 'off' } });
    p.write({ '.git/hooks/post-commit': '#!/bin/sh\ntouch "$FAKE_ENGINE_DIR/signal-hook"; sleep 600\n' });
    const start = p.git('rev-parse', 'main');
    const killed = p.run('build');
    await p.waitFor('hook');
    killed.child.kill('SIGKILL');
    await killed;
    expect(p.git('rev-parse', 'main')).toBe(start);
    p.write({ '.git/hooks/post-commit': '#!/bin/sh\n' });
    await exits(p, 0);
    expect([p.landed(), changes(p)]).toEqual([['T1'], '']);
  });
});
