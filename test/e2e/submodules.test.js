import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changes, exits } from '../support/checkout.js';
import { planOf, project } from '../support/project.js';

const MOVE = 'git -C lib fetch -q --tags && git -C lib checkout -q v2';
const COMMIT = 'echo mine > lib/a.js && git -C lib commit -qam "In the submodule"';

/** `lib` is at its first commit, and its remote has a later one with the tag v2. T1 runs `command` once. */
function withSubmodule(command, { config, ...options } = {}) {
  const remote = project({ files: { 'a.js': '1' } });
  const p = project({
    plan: planOf('One', 'Two'),
    config: { review: 'never', checks: ['test -f lib/a.js && ! cat broken'], ...config },
    data: command,
    agent: (a, line) => (a.call === 1 && a.sh(line), a.finish()),
    ...options,
  });
  p.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', remote.root, 'lib');
  p.commit();
  const v1 = remote.git('rev-parse', 'HEAD');
  remote.commit({ 'a.js': '2' });
  remote.git('tag', 'v2');
  return { p, remote, v1, v2: remote.git('rev-parse', 'HEAD') };
}

const pointer = (p, commit = 'HEAD') => p.git('rev-parse', `${commit}:lib`);
const parkedRef = (p) => p.git('for-each-ref', '--format=%(refname)', 'refs/vralphy/parked');

describe.each([
  ['in a worktree', {}],
  ['in place', { inPlace: true }],
])('%s', (_, config) => {
  test('a pointer that the remote has lands, stays, and the checkout follows', async () => {
    const { p, v2 } = withSubmodule(MOVE, { config });
    await exits(p, 0);
    expect([pointer(p, 'HEAD~'), pointer(p), p.read('lib/a.js'), changes(p)]).toEqual([v2, v2, '2', '']);
  });

  test('a pointer survives a failed attempt and the end of its run', async () => {
    const { p, v2 } = withSubmodule(`${MOVE} && touch broken`, { config });
    await p.run('build 1');
    p.agent((a) => (a.sh('rm -f broken'), a.finish()));
    await exits(p, 0);
    expect([pointer(p), changes(p)]).toEqual([v2, '']);
  });

  test('a commit that the remote lacks parks the task, outlasts pruning, and lands once it is pushed', async () => {
    const { p, v1 } = withSubmodule(COMMIT, { config });
    expect((await exits(p, 3)).output).toContain('which its remote does not have');
    expect([p.landed(), pointer(p), p.read('lib/a.js'), changes(p)]).toEqual([['T2'], v1, '1', '']);
    await exits(p, 0, 'loops prune');
    p.git('-C', 'lib', 'reflog', 'expire', '--expire=now', '--all');
    p.git('-C', 'lib', 'gc', '-q', '--prune=now');
    const commit = pointer(p, parkedRef(p));
    p.git('-C', 'lib', 'push', '-q', 'origin', `${commit}:refs/heads/fix`);
    await exits(p, 0, 'tasks retry T1 --from-parked');
    await exits(p, 0);
    expect([pointer(p), p.read('lib/a.js'), changes(p)]).toEqual([commit, 'mine\n', '']);
  });
});

test('a worker that began before a pointer moved does not move it back', async () => {
  const { p, v2 } = withSubmodule(MOVE, {
    async agent(a, line) {
      if (a.task === 'T1') return (await a.waitFor('began'), a.sh(line), a.finish());
      a.signal('began');
      while (!a.sh('git show main:IMPLEMENTATION_PLAN.md').includes('[x] T1')) a.sh('sleep 0.05');
      a.finish();
    },
  });
  await exits(p, 0, 'build --parallel 2');
  expect([p.landed(), pointer(p), changes(p)]).toEqual([['T1', 'T2'], v2, '']);
});

test("the user's own changes in a submodule stay", async () => {
  const { p, v1, v2 } = withSubmodule(MOVE);
  p.write({ 'lib/a.js': 'edited' });
  await exits(p, 0);
  expect([pointer(p), p.git('-C', 'lib', 'rev-parse', 'HEAD'), p.read('lib/a.js')]).toEqual([v2, v1, 'edited']);
});

test('a worktree gets its submodules from the checkout, with submodule.recurse on and the remote gone', async () => {
  const { p, remote } = withSubmodule('true');
  p.git('config', 'submodule.recurse', 'true');
  rmSync(remote.root, { recursive: true });
  await exits(p, 0);
});

test('the checks do not see a new file inside a submodule, ignored or not', async () => {
  const { p } = withSubmodule('mkdir lib/out; touch lib/new.js lib/out/a.o', {
    config: { checks: ['test ! -e lib/new.js -a ! -e lib/out'] },
  });
  p.write({ '../home/.config/git/ignore': '*.o\n' });
  expect((await exits(p, 0)).output).toMatch(/lib\/new\.js.*lib\/out.* went to/);
  expect(p.calls()).toHaveLength(2);
});

test('a commit that only an outdated remote branch holds is kept', async () => {
  const { p } = withSubmodule(`${COMMIT} && git -C lib update-ref refs/remotes/origin/gone HEAD`);
  await exits(p, 3);
  expect(p.git('-C', 'lib', 'show', `${pointer(p, parkedRef(p))}:a.js`)).toBe('mine');
});

test('a merged loop moves the pointer and the checkout', async () => {
  const { p, v2 } = withSubmodule(MOVE);
  await exits(p, 0, 'build --worktree --branch loop');
  await exits(p, 0, 'loops merge loop');
  expect([pointer(p), p.read('lib/a.js'), changes(p)]).toEqual([v2, '2', '']);
});

test('a discarded loop keeps the commit that its partial work made in a submodule', async () => {
  const { p } = withSubmodule(`${COMMIT} && touch broken`, { agent: (a, line) => void a.sh(line) });
  await p.run('build 1 --worktree --branch loop');
  await exits(p, 0, 'loops discard loop --yes');
  const ref = p.git('for-each-ref', '--format=%(refname)', 'refs/vralphy/loops');
  expect(p.git('-C', 'lib', 'show', `${pointer(p, ref)}:a.js`)).toBe('mine');
});

test('run --commit does not commit a pointer that the remote lacks', async () => {
  const { p, v1 } = withSubmodule(COMMIT, { agent: (a, line) => void a.sh(line) });
  const { output } = await exits(p, 3, 'run -p Work --runs 1 -n 1 --commit per-iteration');
  expect([pointer(p), output]).toEqual([v1, expect.stringContaining('which its remote does not have')]);
});

test("a killed task's pointer is recovered after the project has been moved", async () => {
  const { p, v2 } = withSubmodule(MOVE, {
    agent: (a, line) => (a.call === 1 ? (a.sh(line), a.hang()) : a.finish()),
  });
  const running = p.run('build');
  await p.waitFor('hanging');
  running.child.kill('SIGKILL');
  await running;
  const cwd = join(p.base, 'deeper-name');
  renameSync(p.root, cwd);
  await exits(p, 0, 'build', { cwd });
  await exits(p, 0, 'loops prune', { cwd });
  renameSync(cwd, p.root);
  expect([pointer(p), changes(p), p.git('worktree', 'list').split('\n').length]).toEqual([v2, '', 1]);
});

test('edits inside a submodule are kept when their task is parked, and the advice works after a cleanup', async () => {
  const { p } = withSubmodule('echo edited > lib/a.js');
  p.agent((a) => (a.task === 'T1' && a.sh('echo edited > lib/a.js'), a.finish()));
  const { output } = await exits(p, 3);
  await exits(p, 0, 'cleanup --force');
  for (const command of /To get them back: (.+)/.exec(output)[1].split(' && ')) p.git(...command.split(' ').slice(1));
  expect([p.landed(), p.read('lib/a.js')]).toEqual([['T2'], 'edited\n']);
});

test('a parked commit is kept for a submodule that the checkout lacks', async () => {
  const { p } = withSubmodule(COMMIT);
  p.git('submodule', 'deinit', '-q', 'lib');
  p.git('config', '--global', 'protocol.file.allow', 'always');
  await exits(p, 3);
  await exits(p, 0, 'loops prune');
  expect(p.git('-C', '.git/vralphy/submodules.git', 'show', `${pointer(p, parkedRef(p))}:a.js`)).toBe('mine');
  expect([p.exists('lib/a.js'), p.git('worktree', 'list').split('\n').length]).toEqual([false, 1]);
});

test('a submodule that a task adds reaches the next task and the checkout, and one that it removes goes', async () => {
  const { p, remote } = withSubmodule('', { config: { sandbox: 'off', checks: ['true'] } });
  p.agent((a, url) => {
    if (a.task === 'T1') a.sh(`git -c protocol.file.allow=always submodule add -q '${url}' added && git rm -q lib`);
    else a.sh('test -f added/a.js && test ! -e lib');
    a.finish();
  }, remote.root);
  await exits(p, 0);
  expect([p.read('added/a.js'), p.git('-C', 'added', 'remote', 'get-url', 'origin')]).toEqual(['2', remote.root]);
});

test('a submodule inside a submodule comes from the checkout too', async () => {
  const { p, remote } = withSubmodule('true', { config: { checks: ['test -f lib/inner/b.js'] } });
  const inner = project({ files: { 'b.js': '' } });
  const allowed = ['-c', 'protocol.file.allow=always'];
  remote.git(...allowed, 'submodule', 'add', '-q', inner.root, 'inner');
  remote.commit();
  p.git(...allowed, 'submodule', 'update', '-q', '--init', '--recursive', '--remote');
  p.commit();
  for (const { root } of [remote, inner]) rmSync(root, { recursive: true });
  await exits(p, 0);
});
