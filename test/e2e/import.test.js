import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

const story = (number, title, more) => ({ id: `US-00${number}`, title, passes: false, ...more });
const prd = (...userStories) => JSON.stringify({ project: 'Shop', branchName: 'ralph/cart', userStories }, null, 2);
const titles = async (p) => (await p.json('tasks')).tasks.map(({ id, title }) => `${id} ${title}`);

function piped(p, text, flags = '') {
  const running = p.run(`tasks import -${flags}`, { stdio: 'pipe' });
  running.child.stdin.end(text);
  return running;
}

test('a PRD is imported once, even after its tasks landed, were pruned and were retitled', async () => {
  const stories = [
    story(1, 'Schema', { passes: true }),
    story(2, 'Pay', { priority: 1, dependsOn: ['US-001', 'US-003'], description: 'check: `touch ran`' }),
    story(3, 'Cart', { priority: 2, acceptanceCriteria: ['Holds two items'] }),
  ];
  const p = project({ plan: null, files: { 'prd.json': prd(...stories) } });
  expect((await p.run('tasks import prd.json --dry-run')).stdout).toContain('T2 Cart');
  expect(p.exists(PLAN)).toBe(false);
  expect((await p.run('tasks import prd.json')).stdout).toMatch(/Added 2 tasks[^]*Left out 1 finished item/);
  const imported = p.read(PLAN);
  expect((await p.run('tasks import prd.json')).stdout).toContain('Added nothing');
  expect(p.read(PLAN)).toBe(imported);

  expect((await p.run('build')).code).toBe(0);
  expect(p.landed()).toEqual(['T2', 'T1']);
  expect(p.calls()[0].brief).toContain('Holds two items');
  expect(p.exists('ran')).toBe(false);

  const later = [
    ...stories.map((one) => ({ ...one, title: `${one.title}!` })),
    story(4, 'Refund', { dependsOn: ['US-002'] }),
  ];
  p.commit({ [PLAN]: '# Plan\n', 'prd.json': prd(...later) });
  // As in a fresh clone.
  rmSync(p.path('.git/vralphy'), { recursive: true });
  expect((await p.run('tasks import prd.json')).stdout).toContain('Left out 2 items imported before');
  expect(await titles(p)).toEqual(['T3 Refund']);
});

test('issues come in on stdin, and one that was dropped returns only when asked', async () => {
  const p = project();
  const issues = JSON.stringify([
    { number: 9, title: 'Crash', body: 'Token: hunter2hunter2hunter2', state: 'OPEN' },
    { number: 4, title: 'Slow', state: 'OPEN' },
  ]);
  p.env.API_TOKEN = 'hunter2hunter2hunter2';
  await piped(p, issues);
  expect(p.read(PLAN)).not.toContain('hunter2');
  await p.run('tasks drop T2');
  expect((await piped(p, issues)).stdout).toContain('--again');
  await piped(p, issues, ' --again');
  expect(await titles(p)).toEqual(['T1 One', 'T3 Crash', 'T4 Slow']);
});

test('a live run takes an import, and builds all of it', async () => {
  const p = project({
    files: {
      'tasks.yaml': `tasks:\n  - title: Late\n    parallel_group: 2\n  - title: Early\n    parallel_group: 1\n`,
    },
    async agent(a) {
      a.signal('working');
      await a.waitFor('go');
      a.finish();
    },
  });
  const building = p.run('build --task T1');
  await p.waitFor('working');
  expect((await p.run('tasks import tasks.yaml')).stdout).toContain('Added 2 tasks');
  expect((await p.run('tasks import tasks.yaml')).stdout).toContain('Added nothing');
  p.signal('go');
  expect((await building).code).toBe(0);
  expect(p.landed()).toEqual(['T1', 'T3', 'T2']);
});

test('a bad or missing file changes nothing', async () => {
  const p = project({ files: { 'prd.json': prd(story(1, 'A'), story(2, 'B', { dependsOn: ['US-009'] })) } });
  expect(await p.run('tasks import prd.json')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/prd.json:15: .*US-009/),
  });
  expect(await p.run('tasks import nope.md')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no file nope.md'),
  });
  expect(p.read(PLAN)).toBe(planOf('One'));
});
