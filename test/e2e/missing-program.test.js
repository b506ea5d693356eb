import { expect, test } from 'vitest';
import { changes, exits, PLACES, subjects, UNCONFINED } from '../support/checkout.js';
import { planOf, project } from '../support/project.js';

test.each(PLACES)('a check whose program is missing stops a build before any call, %s', async (_, place) => {
  const p = project({
    config: { ...UNCONFINED, ...place, checks: ['false', 'true && CI=1 cargo test'] },
    plan: planOf('One\n  - check: `cargo test one`'),
  });
  const { stderr } = await exits(p, 2);
  expect(stderr).toMatch(/the program cargo is not found[^]*Install it/);
  expect([p.calls(), subjects(p), changes(p)]).toEqual([[], ['By the user'], '']);
});

test.each([
  ['creates the script', './test.sh', 'One', './test.sh'],
  ['installs a tool that it names', 'bats', 'Set up bats.', 'bin/bats'],
  ['installs a usual test runner', 'pytest', 'One', 'bin/pytest'],
])('an empty project builds if its first task %s', async (_, check, title, file) => {
  const p = project({
    config: { ...UNCONFINED, checks: [check] },
    plan: planOf(title),
    data: file,
    agent(a, path) {
      a.write(path, '#!/bin/sh\n');
      a.fs.chmodSync(path, 0o755);
      a.finish();
    },
  });
  await exits(p, 0, 'build', { env: { PATH: `${p.path('bin')}:${p.bin}` } });
  expect(p.landed()).toContain('T1');
});

test("a program that one of the project's scripts lacks is the agent's to deal with", async () => {
  const p = project({
    config: { ...UNCONFINED, checks: ['sh test.sh'] },
    files: { 'test.sh': 'renamed-helper' },
    agent(a) {
      a.write('test.sh', 'true');
      a.finish();
    },
  });
  await exits(p, 0);
});
