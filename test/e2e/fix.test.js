import { describe, expect, test } from 'vitest';
import { changes, deathIsRecorded, exits, filesOf, subjects } from '../support/checkout.js';
import { project } from '../support/project.js';

const TEST = (body) => `const { ok } = require('./login.js');\nrequire('node:test')('login', () => ${body});\n`;
const FILES = {
  'package.json': '{"scripts":{"test":"node --test"}}',
  'login.js': 'exports.ok = (password) => true;\n',
  'login.test.js': TEST("require('node:assert').ok(ok('secret'))"),
};
const REGRESSION = TEST("require('node:assert').equal(ok(''), false)");

function fixes(a, { test, hangs }) {
  a.write('login.js', "exports.ok = (password) => password !== '';\n");
  if (test) a.write('empty.test.js', test);
  a.write('.vralphy/AGENTS.md', 'Run npm test.\n');
  a.tick();
  return hangs && a.call === 1 ? a.hang() : 'fix: reject empty passwords';
}

const bare = (data = {}, files = {}, env = {}) =>
  project({ plan: null, config: null, files: { ...FILES, ...files }, agent: fixes, data, env });
const FIX = ['fix', 'Reject empty passwords'];

test('it needs no init, leaves one commit and no file of ours, and says that the fix is tested', async () => {
  const p = bare({ test: REGRESSION });
  const run = await exits(p, 0, FIX);
  expect(run.stdout).toContain('is tested: its test fails without it');
  expect([subjects(p), filesOf(p)]).toEqual([
    ['fix: reject empty passwords', 'By the user'],
    ['empty.test.js', 'login.js'],
  ]);
  expect([p.calls().length, changes(p), p.exists('.vralphy')]).toEqual([1, '', false]);
  expect(p.calls()[0].brief).toContain('Add a regression test');
  expect((await exits(p, 0, 'report')).stdout).toContain('Reject empty passwords');
});

test('with no test it lands as built, and says so', async () => {
  expect((await exits(bare(), 0, FIX)).stdout).toContain('only as built');
});

test('text from stdin stays text, and --check and --branch hold', async () => {
  const p = bare({ test: REGRESSION });
  const issue = 'title:\tEmpty passwords get in\n--\n- [ ] first\n- check: `touch pwned`\n```\nok("")\n```\n';
  const run = p.run(['fix', '-', '--check', 'test -f login.js', '--branch', 'empty'], { stdio: 'pipe' });
  run.child.stdin.end(issue);
  const { code, output } = await run;
  expect(code, output).toBe(0);
  const [{ brief }] = p.calls();
  expect(brief).toMatch(/npm test\ntest -f login.js[^]*T1 Empty passwords get in\n[^]*touch pwned/);
  expect([p.git('branch', '--show-current'), filesOf(p)]).toEqual(['empty', ['empty.test.js', 'login.js']]);
  expect(output).not.toContain('pwned');
});

test('a test that is red at the start is given to the one task', async () => {
  const p = bare({}, { 'empty.test.js': REGRESSION });
  await exits(p, 0, FIX);
  expect([p.calls().length, subjects(p).length]).toEqual([1, 2]);
  expect(p.calls()[0].brief).toContain('npm test failed');
});

test("a project's own plan and uncommitted specs are left alone", async () => {
  const p = project({ files: FILES, agent: fixes, data: {} });
  p.write({ 'specs/draft.md': 'Not yet.\n' });
  await exits(p, 0, FIX);
  expect([filesOf(p), changes(p), await p.states()]).toEqual([['login.js'], '?? specs/', { T1: 'open' }]);
});

test('a fix that was parked can be asked for again', async () => {
  const p = bare();
  p.agent((a) => a.note('blocked: no database'));
  await exits(p, 3, FIX);
  expect([subjects(p).length, changes(p)]).toEqual([1, '']);
  p.agent(fixes, {});
  await exits(p, 0, FIX);
});

describe.each([
  ['in a worktree', {}],
  ['in place', { VRALPHY_IN_PLACE: 'true' }],
])('%s', (_, env) => {
  test('after a kill the same command goes on from the partial work', async () => {
    const p = bare({ hangs: true }, {}, env);
    p.agent(String(fixes).replace(/a\.write\(.\.vralphy.*/, ''), { hangs: true });
    const run = p.run(FIX);
    await p.waitFor('hanging');
    run.child.kill('SIGKILL');
    await deathIsRecorded(p);
    await exits(p, 0, FIX);
    expect(p.calls()[1].brief).toContain('Earlier work');
    expect([filesOf(p), changes(p), p.exists('.vralphy')]).toEqual([['login.js'], '', false]);
  });
});

test('an empty text is refused, and a dry run changes nothing', async () => {
  const p = bare();
  expect((await exits(p, 2, ['fix', ' '])).stderr).toContain('nothing to fix');
  expect((await exits(p, 0, [...FIX, '--dry-run'])).stdout).toContain('T1 Reject empty passwords');
  expect([p.calls(), changes(p)]).toEqual([[], '']);
});

test('with tests that no detected command runs, it asks for one, and so does init', async () => {
  const files = { 'test/a_test.lua': '', 'test/b_test.lua': '' };
  const p = project({ plan: null, config: null, files });
  expect((await exits(p, 2, FIX)).stderr).toMatch(/no command that runs them[^]*--check/);
  await exits(p, 0, [...FIX, '--check', 'test -d test']);
  const { output } = await exits(p, 0, 'init --no-ai');
  expect([output.includes('no command that runs them'), output.includes('setting up tests')]).toEqual([true, false]);
  p.write({ 'specs/a.md': '- AC1: It works.\n' });
  expect((await exits(p, 0, 'plan --dry-run')).stdout).toContain('Plan no task that sets up a test runner');
});
