import { describe, expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

const halfThenFinish = (a) => (a.call === 1 ? a.write('half.js') : a.finish());
const filesOf = (p, id) => p.git('log', '--format=', '--name-only', `--grep=Vralphy-Task: ${id}`).split('\n');

describe.each(['build', 'build --in-place'])('%s', (build) => {
  async function afterPartialWork(before, after, edit = () => {}) {
    const p = project({ plan: before, agent: halfThenFinish });
    await p.run(`${build} 1`);
    edit(p);
    p.write({ [PLAN]: after });
    const run = await p.run(build);
    expect(run.code, run.output).toBe(0);
    return { p, run };
  }

  test("keeps another task's work under a ref, and starts afresh", async () => {
    const { p, run } = await afterPartialWork(planOf('Add a login page'), planOf('Export invoices'));
    expect(p.exists('half.js')).toBe(false);
    expect(p.calls()[1].brief).not.toMatch(/was rejected|half\.js/);
    const [, ref] = /"Add a login page" is no longer in the plan.*?(refs\/\S+)/s.exec(run.output);
    expect(p.git('show', `${ref}:half.js`)).toBe('T1');
    expect(run.output).not.toContain('Going on with');
  });

  test('gives the work to its task when that is reworded and renumbered', async () => {
    const { p } = await afterPartialWork(planOf('Add a login page'), planOf('Export invoices', 'Write the login page'));
    expect(filesOf(p, 'T1')).not.toContain('half.js');
    expect(filesOf(p, 'T2')).toContain('half.js');
  });

  test('takes no proof from a check that has been replaced', async () => {
    const { p } = await afterPartialWork(
      planOf('One\n  - check: `grep -q T1 T1.txt`'),
      planOf('One\n  - check: `true`'),
    );
    expect(filesOf(p, 'T1')).toContain('half.js');
    expect(p.git('log', '--format=%B')).not.toContain('Vralphy-Proof');
  });

  test("tells tasks apart by the journal where a checkpoint has only the task's id", async () => {
    const file = '.git/vralphy/checkpoint.json';
    const dropIdentity = (p) =>
      p.write({
        [file]: JSON.stringify(JSON.parse(p.read(file), (key, value) => (key === 'task' ? undefined : value))),
      });
    const { p } = await afterPartialWork(planOf('Add a login page'), planOf('Export invoices'), dropIdentity);
    expect(p.exists('half.js')).toBe(false);
  });
});

test('--from-parked follows the task, and not its id', async () => {
  const p = project({
    plan: planOf('Add a login page'),
    agent: (a) => (a.call === 1 ? (a.write('half.js'), a.note('blocked: no design')) : a.finish()),
  });
  await p.run('build');
  p.commit({ [PLAN]: planOf('Export invoices', 'Add a login page') });
  expect(await p.run('tasks retry T1 --from-parked')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("another task's"),
  });
  expect((await p.run('tasks retry T2 --from-parked')).code).toBe(0);
  expect((await p.run('build')).code).toBe(0);
  expect(filesOf(p, 'T2')).toContain('half.js');
});
