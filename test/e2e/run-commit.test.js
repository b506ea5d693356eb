// What the user does with git while `run --commit` is checking or committing must stand.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changes, filesOf, subjects } from '../support/checkout.js';
import { project } from '../support/project.js';

/** A shell line that holds a check or a hook until the test has acted. */
const WAIT = 'touch .git/waiting; until test -f .git/go; do sleep 0.05; done';
const command = (check, when = 'per-iteration', iterations = '1') => [
  'run',
  '-p',
  'Go',
  '-n',
  iterations,
  '--commit',
  when,
  '--check',
  check,
];

function withSideBranch() {
  const p = project({
    plan: null,
    config: null,
    files: { 'a.txt': 'a\n', 'u.txt': 'u\n' },
    agent: (a) => a.write('a.txt', `call ${a.call}\n`),
  });
  p.git('switch', '--quiet', '--create', 'side');
  p.commit({ 'u.txt': 'side\n', 'side.txt': 'side\n' });
  p.git('switch', '--quiet', 'main');
  return p;
}

async function meanwhile(p, args, act) {
  const running = p.run(args);
  await expect.poll(() => p.exists('.git/waiting')).toBe(true);
  act();
  p.write({ '.git/go': '' });
  return running;
}

function commitMine(p, ...flags) {
  p.write({ 'mine.txt': 'mine\n' });
  p.git('add', 'mine.txt');
  p.git('commit', '--quiet', '--message', 'Mine', ...flags);
}

test.each([
  ['passes', WAIT],
  ['fails', `${WAIT}; false`],
])('a merge that is begun during a check that %s is left unfinished', async (_, check) => {
  const p = withSideBranch();
  const { code } = await meanwhile(p, command(check), () => {
    commitMine(p);
    p.git('merge', '--no-ff', '--no-commit', 'side');
  });
  expect([code, subjects(p)[0], p.exists('.git/MERGE_HEAD'), p.read('a.txt')]).toEqual([3, 'Mine', true, 'call 1\n']);
});

test('after a switch of branch during the checks, the commit holds only the work', async () => {
  const p = withSideBranch();
  const side = p.git('rev-parse', 'side');
  await meanwhile(p, command(WAIT), () => p.git('switch', '--quiet', 'side'));
  expect([p.git('rev-parse', 'HEAD~'), filesOf(p)]).toEqual([side, ['a.txt']]);
});

test.each([
  ['the checks', WAIT, () => {}],
  [
    'the checks, with no reflog',
    WAIT,
    (p) => (p.git('config', 'core.logAllRefUpdates', 'false'), rmSync(p.path('.git/logs'), { recursive: true })),
  ],
  ['a hook', 'true', (p) => p.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${WAIT}\n` })],
])("the user's commit during %s stays, under the work", async (_, check, setUp) => {
  const p = withSideBranch();
  setUp(p);
  const { code, output } = await meanwhile(p, command(check), () => commitMine(p, '--no-verify'));
  expect([code, subjects(p)[1], filesOf(p), changes(p)], output).toEqual([0, 'Mine', ['a.txt'], '']);
});

test("a hook that adds the user's changes ends the run, and the next one commits the work", async () => {
  const p = withSideBranch();
  p.write({ 'u.txt': 'mine\n', '.git/hooks/pre-commit': '#!/bin/sh\ngit add --update\n' });
  const { code, stderr } = await p.run(command('true', 'per-iteration', '3'));
  expect([code, p.calls().length, subjects(p).length, changes(p)]).toEqual([3, 1, 1, ' M a.txt\n M u.txt']);
  expect(stderr).toContain('adds your own changes to each commit: u.txt');

  p.git('restore', 'u.txt');
  p.agent(() => 'Nothing more to do.');
  await p.run(command('true'));
  expect(filesOf(p)).toEqual(['a.txt']);
});

test('with on-stop, a last iteration that fails is how the run ends', async () => {
  const p = withSideBranch();
  const { code, output } = await p.run(command("! grep 'call 2' a.txt", 'on-stop', '2'));
  expect([code, subjects(p).length]).toEqual([3, 1]);
  expect(output).toContain('Still failing after 2 iterations');
});

test('a file that is added and then deleted makes no commit, and the checks still run', async () => {
  const p = withSideBranch();
  p.agent((a) => a.sh('touch new; git add new; rm new'));
  expect((await p.run(command('false'))).code).toBe(3);
  expect([(await p.run(command('true'))).code, subjects(p).length]).toEqual([0, 1]);
});
