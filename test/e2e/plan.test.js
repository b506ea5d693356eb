import { expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

const SPECS = { 'specs/auth.md': '- AC1: It locks.\n' };

test('it prints what changed and each new check, keeps no known secret, and stops when a pass changes nothing', async () => {
  const p = project({
    files: SPECS,
    plan: null,
    env: { PAY_TOKEN: 'sk-9f8e7d6c5b4a39281706' },
    agent(a) {
      if (a.call === 1)
        a.write(
          a.planFile,
          `- [ ] Pay with ${process.env.PAY_TOKEN}\n- [ ] T7 Lock\n  - check: \`npm test -- lock\`\n`,
        );
    },
  });
  const run = await p.run('plan 5');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(/pass 1: 2 added.*\+ T7 Lock.*T7 check: npm test -- lock.*pass 2: no task changed/s);
  expect(p.calls().map(({ role }) => role)).toEqual(['plan', 'plan']);
  expect(p.calls()[0].brief).toContain('specs/auth.md');
  expect(p.read(PLAN)).toContain('Pay with [redacted PAY_TOKEN]\n');
  expect(p.git('status', '--porcelain')).toBe(`?? ${PLAN}`);
});

test('with no count it makes three passes, each with the prompt as it is then', async () => {
  const p = project({
    files: { ...SPECS, '.vralphy/prompts/plan.md': 'First words' },
    agent(a) {
      a.editPlan((plan) => `${plan}- [ ] From pass ${a.call}\n`);
      a.write('.vralphy/prompts/plan.md', a.call === 1 ? 'Second words' : '{{oops');
    },
  });
  const run = await p.run('plan');
  expect(run.code, run.output).toBe(0);
  expect(p.calls().map(({ brief }) => brief.split('\n')[0])).toEqual(['First words', 'Second words', 'Second words']);
  expect(run.stderr).toContain('Its earlier text stays in use');
});

test('a plan that does not parse goes back with its error, and is never saved', async () => {
  const p = project({
    files: SPECS,
    agent: (a) => a.write(a.planFile, `- [ ] T1 One\n- [ ] T2 Two\n  - after: ${a.call < 3 ? 'T9' : 'T1'}\n`),
  });
  expect((await p.run('plan 1')).code).toBe(2);
  expect(p.read(PLAN)).toBe(planOf('One'));
  expect((await p.run('plan 2')).code).toBe(0);
  expect(p.calls()[2].brief).toMatch(/Fix this first.*line 3: .*T9/s);
  expect(p.read(PLAN)).toContain('after: T1');
});

test('it says what would stop a build in place; a pass cannot tick a task or drop an answer, and its other files are named', async () => {
  const p = project({
    config: { inPlace: true },
    files: { ...SPECS, 'a.js': '1\n', broken: 'it is red\n' },
    plan: planOf('One', 'Two\n  - question: Which?\n  - answer: The red one'),
    agent(a) {
      a.write(a.planFile, '- [x] T1 One\n- [ ] T2 Two\n');
      a.write('src/early.js');
    },
  });
  p.write({ 'a.js': '2\n' });
  p.git('config', 'user.name', '');
  const run = await p.run('plan 1');
  expect(run.code, run.output).toBe(0);
  for (const obstacle of [/will stop vralphy build.*a\.js/, /who you are/, /checks are red.*it is red/]) {
    expect(run.stderr).toMatch(obstacle);
  }
  expect(p.git('status', '--porcelain', 'a.js')).toBe(' M a.js');
  expect(await p.states()).toEqual({ T1: 'open', T2: 'open' });
  expect(p.read(PLAN)).toContain('answer: The red one');
  expect(run.stderr).toMatch(/may write only the plan.*src\/early\.js/);
});

test('an interrupted pass leaves the plan as it was, and keeps its text', async () => {
  const p = project({ files: SPECS, agent: (a) => (a.write(a.planFile, '- [x] T1 One\n'), a.hang()) });
  const running = p.run('plan');
  await p.waitFor('hanging');
  running.child.kill('SIGINT');
  expect(await running).toMatchObject({ code: 130, stderr: expect.stringContaining('Its text is kept at') });
  expect(p.read(PLAN)).toBe(planOf('One'));
});

test('the half-written plan of a killed pass is not taken for the plan', async () => {
  const p = project({ files: SPECS, agent: (a) => (a.call === 1 ? (a.write(a.planFile, '# Pl'), a.hang()) : 'Done.') });
  const running = p.run('plan');
  await p.waitFor('hanging');
  running.child.kill('SIGKILL');
  await running;
  const { output } = await p.run('plan');
  expect([p.read(PLAN).split('\n<!--')[0], output]).toEqual([
    planOf('One'),
    expect.stringContaining('Its text is kept at'),
  ]);
});

test('a changed port is named by status, build and the report, until a pass has been given the change', async () => {
  const spec = '# Notes\n\nThe API listens on port 4310.\n\n- AC1: It lists notes.\n';
  const p = project({
    files: { 'specs/notes.md': spec },
    plan: planOf('List\n  - spec: specs/notes.md#AC1'),
    agent: (a) => (a.role === 'build' ? a.finish() : undefined),
  });
  expect((await p.run('plan')).code).toBe(0);
  p.write({ 'specs/notes.md': spec.replace('4310', '5000') });
  const advice = 'Changed since the plan was made: specs/notes.md. To plan for that: vralphy plan';
  for (const command of ['status', 'build', 'report']) expect((await p.run(command)).stdout).toContain(advice);
  await p.run('plan --dry-run');
  expect((await p.run('plan')).code).toBe(0);
  expect(p.calls().at(-1).brief).toContain('- The API listens on port 4310.\n+ The API listens on port 5000.');
  expect((await p.json('report')).changedSpecs).toEqual([]);
});
