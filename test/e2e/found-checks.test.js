import { expect, test } from 'vitest';
import { LAYOUT } from '../../src/formats/layout.ts';
import { CHECK, planOf, project } from '../support/project.js';

const FOUND = 'cd web && npm test';
const configOf = (values) => ({ [LAYOUT.config]: JSON.stringify({ checks: [CHECK], ...values }) });

/** T1 has brought a package with a test, which T2 will break. */
async function withFoundCheck() {
  const p = project({
    plan: planOf('Add the web package', 'Break it'),
    config: { setup: 'true' },
    agent(a) {
      if (a.task === 'T1') a.write('web/package.json', '{"scripts": {"test": "test ! -f red"}}');
      else a.write('web/red');
      a.tick();
    },
  });
  const run = await p.run('build 1');
  expect(run.output).toContain(`Now also checking: ${FOUND}`);
  return p;
}

test('a check that a task brought holds in the next run, in a fresh clone too', async () => {
  const p = await withFoundCheck();
  p.git('clone', '--quiet', '.', '../clone');
  const run = await p.run('build 1', { cwd: p.path('../clone') });
  expect(run.output).toContain(`${FOUND} failed`);
  expect(p.git('-C', '../clone', 'ls-files')).not.toContain('web/red');
});

test('it holds for loops merge, and its own task can still be dropped', async () => {
  const p = await withFoundCheck();
  p.commit(configOf({ setup: 'true', skipChecks: [FOUND] }));
  expect((await p.run('build --worktree')).code).toBe(0);
  p.commit(configOf({ setup: 'true' }));
  const id = p.git('branch', '--list', '--format=%(refname:lstrip=3)', 'vralphy/*');
  expect((await p.run(`loops merge ${id}`)).output).toContain(`${FOUND} failed`);
  expect(p.exists('web/red')).toBe(false);

  const drop = await p.run('review drop T1');
  expect(drop.code, drop.output).toBe(0);
  expect(p.exists('web/package.json')).toBe(false);
});

test('one that the user has listed and then removed does not come back', async () => {
  const p = await withFoundCheck();
  p.commit(configOf({ setup: 'true', checks: [CHECK, FOUND] }));
  p.commit(configOf({ setup: 'true' }));
  expect((await p.run('build')).code).toBe(0);
  expect(p.landed()).toEqual(['T1', 'T2']);
});
