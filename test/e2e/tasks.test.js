import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listing } from '../support/listing.js';
import { PLAN, planOf, project } from '../support/project.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/plans/${name}`, import.meta.url), 'utf8');

const UNTIDY = `\uFEFF* [ ] Añadir el catálogo
+ [X] Build the importer
  - [ ] Report skipped rows

1. [~] Build the exporter
   - [ ] Write the header

An example:

  ~~~markdown
  - [ ] Fenced
  ~~~

## Acceptance Criteria

- [ ] An empty name gives a message
`.replaceAll('\n', '\r\n');

test.each([
  ['an untidy list', UNTIDY, ['Añadir el catálogo', 'Report skipped rows', 'Build the exporter']],
  ...Object.entries(JSON.parse(fixture('expected.json'))).map(([name, { open }]) => [name, fixture(name), open]),
])('%s has the right tasks listed and built', async (_, plan, open) => {
  const p = project({
    plan,
    config: { sandbox: 'off' },
    agent(a) {
      a.write(`${a.task}.txt`);
      a.editPlan((text) => text.replace(new RegExp(`\\[[ ~]?\\](?=\\W*${a.task}\\b)`), '[x]'));
    },
  });
  const { tasks } = await p.json('tasks');
  expect(tasks.filter(({ state }) => state === 'open').map(({ title }) => title)).toEqual(open);

  const run = await p.run('build');
  expect(run.code, run.output).toBe(open.length > 0 ? 0 : 2);
  expect(p.calls()).toHaveLength(open.length);
  expect(p.git('log', '--reverse', '--grep=Vralphy-Task', '--format=%s')).toBe(open.join('\n'));
  expect(run.stderr.includes('Run vralphy plan')).toBe(open.length === 0);
});

test('a task with no id is named by its line, until an edit gives the ids', async () => {
  const p = project({ plan: '- [ ] One\n- [ ] Two\n- [ ] Three\n\n## Future work\n\n- [ ] Some day\n' });
  expect((await p.run('tasks list')).stdout).toMatch(/^L2 +open +Two$.*get ids at.*Passed over 1 .*\(line 7\)/ms);
  expect((await p.run('tasks show l2')).stdout).toContain('- [ ] Two');
  expect((await p.run('tasks drop L1')).stdout).toContain('One');
  expect(p.read(PLAN)).toMatch(/^- \[ \] T2 Two\n- \[ \] T3 Three\n/);
  expect((await p.run('tasks drop L2')).code).toBe(2);
});

test('add writes the fields, and no id is used twice', async () => {
  const p = project({ files: { 'specs/a.md': '- AC1: x\n' }, plan: '- [ ] T1 One\r\n- [ ] T2 Two\r\n' });
  await p.run('tasks drop 2');
  const flags = ['--after', 't01', '--spec', 'specs/a.md#AC1', '--check', 'test -f `x`', '--note', 'Be quick'];
  expect((await p.run(['tasks', 'add', 'New\n- [x] one', ...flags])).stdout).toBe('Added T3.\n');
  expect((await listing(p, 'tasks')).tasks).toMatchObject([
    { id: 'T1' },
    { id: 'T3', title: 'New - [x] one', after: ['T1'], specs: [{ criteria: ['AC1'] }], checks: ['test -f `x`'] },
  ]);
  expect(p.read(PLAN)).not.toMatch(/[^\r]\n/);
  expect((await p.run('tasks drop T1')).stderr).toContain('other tasks wait for it: T3');
});

test('retry can start from the parked work, and an answer reopens the task that asked and is in its brief', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    agent(a) {
      if (a.attempt > 1) return a.finish();
      if (a.task === 'T2') return a.note('question: Up or down?');
      a.write('half.txt');
      a.note('blocked: No database');
    },
  });
  expect((await p.run('build')).code).toBe(3);
  expect(p.exists('half.txt')).toBe(false);
  expect((await p.run('status')).stdout).toMatch(/0 open, 0 done, 2 parked.*Up or down\?.*tasks answer T2/s);
  expect((await p.run('tasks retry T2')).stderr).toContain('waits for an answer');
  await p.run(['tasks', 'answer', 'T2', 'Half up']);
  expect((await p.run('tasks retry T1 --from-parked')).code).toBe(0);

  expect((await p.run('build')).code).toBe(0);
  expect(p.calls()[2].brief).toMatch(/No database.*half\.txt/s);
  expect(p.git('show', '--name-only', '--format=', 'HEAD~')).toBe(`${PLAN}\nT1.txt\nhalf.txt`);
  expect(p.calls()[3].brief).toContain('answer: Half up');
  expect(await listing(p, 'tasks show T2')).toMatchObject({
    id: 'T2',
    history: [{ type: 'parked' }, { type: 'landed' }],
  });
});

test('during a run, a tick is not shown as done, and what would pull the task away is refused', async () => {
  const p = project({ agent: (a) => (a.finish(), a.hang()) });
  const running = p.run('build');
  await p.waitFor('hanging');
  expect(await listing(p, 'status')).toMatchObject({
    tasks: { open: 1, done: 0 },
    run: { state: 'running', tasks: ['T1'], costUsd: null },
  });
  expect(await p.run('cleanup --force')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`${running.child.pid}`),
  });
  expect(await p.run('tasks drop T1')).toMatchObject({ code: 2, stderr: expect.stringContaining('working on T1') });
  running.child.kill('SIGTERM');
  await running;
  expect(p.read(PLAN)).toBe(planOf('One'));
});
