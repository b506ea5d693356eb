import { expect, test } from 'vitest';
import { PLACES } from '../support/checkout.js';
import { planOf, project } from '../support/project.js';

const LIST = '.vralphy/accepted-failures.json';
/** Prints TAP for the tests a, b and c. One fails while `red-NAME` exists, and `hasty` ends the run at a failure. */
const RUNNER = `let count = 0;
for (const name of ['a', 'b', 'c']) {
  const red = fs.existsSync('red-' + name);
  console.log(red ? 'not ok' : 'ok', ++count, '-', name);
  if (red) process.exitCode = 1;
  if (red && fs.existsSync('hasty')) break;
}
console.log('1..' + count);`;

const withRed = (names, options) =>
  project({
    files: {
      'runner.cjs': `const fs = require('fs');\n${RUNNER}`,
      ...Object.fromEntries(names.map((name) => [`red-${name}`, ''])),
    },
    config: { checks: ['node runner.cjs'] },
    agent(a, edits = []) {
      if (a.role === 'review') return '{"verdict": "reject", "reason": "The runner stops early."}';
      a.sh(edits[a.call - 1] ?? 'true');
      a.finish();
    },
    ...options,
  });

test("a real runner's failing test is accepted by name, and the header, brief and summary show it", async () => {
  const suite = "const { test } = require('node:test');\ntest('fine', () => {});\ntest('old', () => assert(0));\n";
  const p = project({ plan: planOf('One', 'Two'), files: { 'a.test.js': suite }, config: { checks: ['node --test'] } });
  const first = await p.run('build 1 --accept-failures');
  expect(first.code, first.output).toBe(0);
  expect(first.output).toContain('baseline 1 accepted failure, and no other');
  expect(JSON.parse(p.git('show', `HEAD:${LIST}`))).toEqual({ 'node --test': ['a.test.js > old'] });
  const second = await p.run('build');
  expect(second.code, second.output).toBe(0);
  expect(second.stdout).toMatch(/accepted: 1 failing test: a.test.js > old[^]*done +T2[^]*accepted: 1 failing/);
  expect(p.calls()[1].brief).toContain('a.test.js > old');
  expect((await p.run('doctor --check checks')).stdout).toContain('passing but for 1 accepted failure');
  expect((await p.run('run --prompt Go -n 1')).stdout).toMatch(/iteration 1 .*green but for 1 accepted failure/);
});

test('another failure is rejected by name, and a mended test leaves the list for good', async () => {
  const p = withRed(['a', 'b'], { plan: planOf('One', 'Two'), data: ['touch red-c', 'rm red-a red-c', 'touch red-a'] });
  const run = await p.run('build 3 --accept-failures');
  expect(run.code, run.output).toBe(3);
  expect(run.stdout).toMatch(/rejected T1 .*failed: c\n[^]*done +T1[^]*rejected T2 .*failed: a\n/);
  expect(JSON.parse(p.git('show', `HEAD:${LIST}`))).toEqual({ 'node runner.cjs': ['b'] });
});

test.each(PLACES)("a task's own check must pass whole, and the agent cannot add to the list, %s", async (_, place) => {
  const p = withRed(['a'], {
    plan: planOf('One\n  - check: `node runner.cjs`', 'Two'),
    config: { checks: ['node runner.cjs'], sandbox: 'off', ...place },
    data: ['true', 'true', 'true', `touch red-b; echo '{"node runner.cjs":["a","b"]}' > ${LIST}`],
  });
  const run = await p.run('build 4 --accept-failures');
  expect(run.stdout).toMatch(/parked +T1[^]*rejected T2 .*failed: b\n/);
  expect(p.landed()).toEqual([]);
  if (place.inPlace) expect((await p.run('build')).stderr).toContain(LIST);
  else expect(JSON.parse(p.read(LIST))).toEqual({ 'node runner.cjs': ['a'] });
});

test('a failure without named tests cannot be accepted', async () => {
  const p = project({ files: { broken: 'does not compile' } });
  const run = await p.run('build --accept-failures');
  expect(run.code, run.output).toBe(2);
  expect(run.stderr).toContain('No failing tests could be named');
  expect(p.calls()).toEqual([]);
});

test('tests that a runner no longer reaches go to the reviewer, in a later run too', async () => {
  const p = withRed(['a'], { data: ['touch hasty red-c'] });
  await p.run('build 1 --accept-failures');
  await p.run('build 1');
  expect(p.landed()).toEqual([]);
  const reviews = p.calls().filter(({ role }) => role === 'review');
  expect(reviews.map(({ brief }) => /no longer runs 2 tests.*: b, c/.test(brief))).toEqual([true, true]);
});
