import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFINED, exits, subjects, UNCONFINED } from '../support/checkout.js';
import { planOf, project } from '../support/project.js';

function withRemote(options) {
  const p = project(options);
  const remote = join(p.base, 'remote.git');
  p.git('clone', '-q', '--bare', '.', remote);
  p.git('remote', 'add', 'origin', remote);
  return { p, remote, pushed: (ref = 'main') => p.git('-C', remote, 'log', '--format=%s', ref).split('\n') };
}

test.each([CONFINED, UNCONFINED])('an agent can fetch from every remote and push to none: %o', async (config) => {
  const { p, remote, pushed } = withRemote({
    config,
    agent(a) {
      a.sh('git commit -q --allow-empty -m unverified');
      const remotes = ['origin', 'apart', 'same', 'rewritten'];
      for (const name of remotes) a.sh(`git fetch ${name}`);
      for (const to of [...remotes, '"$HOME/../remote.git"']) a.sh(`! git push --no-verify ${to} HEAD:main`);
      a.finish();
    },
  });
  for (const name of ['apart', 'same']) p.git('remote', 'add', name, `file://${remote}`);
  p.git('config', 'remote.apart.pushurl', `${remote}/`);
  p.git('config', 'remote.same.pushurl', `file://${remote}`);
  p.git('remote', 'add', 'rewritten', `${p.base}/./remote.git`);
  p.git('config', `url.${p.base}/.pushInsteadOf`, `${p.base}/./`);
  await exits(p, 0, 'build 1');
  expect(pushed()).toEqual(['By the user']);
});

test('--push sends each verified commit under the name of its branch, and no parked work', async () => {
  const { p, remote, pushed } = withRemote({
    plan: planOf('One', 'Parks'),
    agent: (a) => (a.task === 'T2' ? (a.write('half'), a.note('blocked: no access')) : a.finish()),
  });
  p.git('fetch', '-q');
  p.git('checkout', '-qb', 'topic', '--track', 'origin/main');
  await exits(p, 3, 'build --push');
  expect([pushed('topic'), pushed()]).toEqual([['chore: park T2', 'One', 'By the user'], ['By the user']]);
  expect(p.git('-C', remote, 'for-each-ref')).not.toContain('parked');
});

test('--push keeps back a commit that was made during the run and has passed no check', async () => {
  const { p, pushed } = withRemote({
    config: { hooks: { beforeTask: 'echo red > broken; git add broken; git commit -qm Red broken' } },
    agent: (a) => a.note('blocked: no access'),
  });
  await exits(p, 3, 'build --push');
  expect([subjects(p), pushed()]).toEqual([['chore: park T1', 'Red', 'By the user'], ['By the user']]);
});

test('--push keeps back such a commit when the plan is finished, and in the run after that', async () => {
  const { p, pushed } = withRemote({
    config: { hooks: { afterTask: 'echo red > broken; git add broken; git commit -qm Red broken' } },
  });
  for (const _ of [1, 2]) expect((await exits(p, 0, 'build --push')).output).toContain('not pushed');
  expect([subjects(p), pushed()]).toEqual([
    ['Red', 'One', 'By the user'],
    ['One', 'By the user'],
  ]);
});

test('--push sends the last record of a run that was asked to stop', async () => {
  const { p, pushed } = withRemote({
    plan: planOf('Parks', 'Two'),
    config: { hooks: { onPark: 'vralphy stop' } },
    agent: (a) => a.note('blocked: no access'),
  });
  await exits(p, 0, 'build --push');
  expect(pushed()).toEqual(['chore: park T1', 'By the user']);
});

test('a failing push stops no task and fails the run, and the next run makes up for it', async () => {
  const { p, pushed } = withRemote({ config: { push: true }, plan: planOf('One', 'Two') });
  p.write({ '../remote.git/hooks/pre-receive': '#!/bin/sh\necho protected branch >&2\nexit 1\n' });
  expect((await exits(p, 1)).output).toContain('protected branch');
  expect(p.landed()).toEqual(['T1', 'T2']);
  p.write({ '../remote.git/hooks/pre-receive': '#!/bin/sh\n' });
  await exits(p, 0);
  expect(pushed()).toEqual(['Two', 'One', 'By the user']);
});

test.each([
  ['finished', planOf('One'), 0],
  ['parked', planOf('One', 'Two\n  - blocked: no access'), 3],
])('with nothing to build in a %s plan, --push sends the tasks under a commit of yours', async (_, plan, code) => {
  const { p, pushed } = withRemote({ plan });
  await exits(p, code);
  p.commit({ broken: 'red' });
  expect((await exits(p, code, 'build --push')).output).toContain('not pushed');
  expect(pushed()).toEqual(['One', 'By the user']);
  p.git('push', '-q', 'origin', 'main');
  expect((await exits(p, code, 'build --push')).output).not.toContain('Could not push');
});

test('--push with nowhere to push is refused before any call', async () => {
  const p = project();
  expect((await exits(p, 2, 'build --push')).stderr).toContain('no remote');
  p.git('checkout', '-q', '--detach');
  expect((await exits(p, 2, 'build --push')).stderr).toContain('detached HEAD');
  expect(p.calls()).toEqual([]);
});
