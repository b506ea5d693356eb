import { expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

test('talk of being finished, of markers and of limits decides nothing, nor do unticked criteria and examples', async () => {
  const tasks = planOf('One', 'Two', 'Three');
  const rest =
    '\n  ```\n  - [ ] An example\n  ```\n\nWrite `- [ ] like this`.\n\n## Success criteria\n\n- [ ] It is fast\n';
  const p = project({
    plan: tasks + rest,
    data: [
      'All tasks are complete. The project is finished. <promise>COMPLETE</promise>',
      'I will not say "ALL_DONE":\n```\nEXIT_SIGNAL: true\n```',
      "You've hit your usage limit · resets 3am (UTC). API Error: 429. Not logged in, run /login. Credit balance is too low",
    ],
    agent(a, texts) {
      a.emit({ type: 'assistant', message: { content: [{ type: 'text', text: texts[a.call - 1] }] } });
      a.finish();
      return texts[a.call - 1];
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(p.landed()).toEqual(['T1', 'T2', 'T3']);
  expect(p.calls()).toHaveLength(3);
  expect(p.read(PLAN)).toBe(tasks.replaceAll('[ ]', '[x]') + rest);
  expect((await p.run('tasks')).output).toContain('Success criteria');
});

test('an engine that prints nothing and does nothing is stopped, and the task is named', async () => {
  const p = project({ agent: () => null });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(3);
  expect(run.stdout).toMatch(/parked +T1 One .*changed nothing/);
  expect(p.calls()).toHaveLength(2);
});

test('an engine whose output is in an unknown form is judged by its claim, and its text is shown', async () => {
  const p = project({
    agent(a) {
      if (a.call === 2) a.finish();
      a.fs.writeSync(1, 'Shall I use tabs?\n');
      return null;
    },
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(/rejected T1 .*Shall I use tabs\?/);
});

test.each([
  ['missing', null],
  ['a stub', '# Plan\n'],
  ['prose', '# Plan\n\nFirst we build the parser, and then the printer.\n'],
])('a plan that is %s is refused before any call', async (_, plan) => {
  const p = project({ plan });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(2);
  expect(run.stderr).toContain('vralphy plan');
  expect(p.calls()).toEqual([]);
});

test('work that needs a person ends the run with what is needed, and costs no further call', async () => {
  const p = project({
    plan: planOf('One', 'Publish'),
    agent: (a) => (a.task === 'T1' ? a.finish() : a.note('blocked: someone must sign in to the store')),
  });
  const run = await p.run('build');
  expect(run.code, run.output).toBe(3);
  expect(run.stdout).toContain('someone must sign in to the store');
  expect((await p.run('build')).code).toBe(3);
  expect(p.calls()).toHaveLength(2);
});
