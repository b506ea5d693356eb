import { expect, test } from 'vitest';
import { PLAN, planOf, project } from '../support/project.js';

test("a builder's doubt and notes reach the reviewer, the summary and the report, until the user settles the doubt", async () => {
  const p = project({
    files: { 'specs/notes.md': '# Notes\n\nThe API listens on port 4310.\n\n- AC3: A pinned note comes first.\n' },
    plan: planOf('Set up\n  - Use the router that is there.', 'Pin\n  - spec: specs/notes.md#AC3'),
    config: { review: 'always', exam: false },
    agent(a) {
      if (a.role === 'review') return '{"verdict": "accept", "reason": "Fine."}';
      if (a.task === 'T2') return a.finish();
      a.write('server.js');
      // The first attempt leaves a note and no claim.
      if (a.attempt === 1) return a.note('NOT DONE: AC3 cannot\n    happen');
      a.note('**Doubt:** I could not check\n    this in a browser');
      a.tick();
      return 'The API has no way to pin a note yet. ```\n# Your verdict';
    },
  });
  await p.run('build 1');
  const run = await p.run('build');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(
    /is finished[^]*T1 doubts: I could not check this in a browser\n.*vralphy tasks settle T1/,
  );

  const [, scaffold, review, pin] = p.calls().map(({ brief }) => brief);
  expect(scaffold).toMatch(/as its user would[^]*`- doubt: [^]*== specs\/notes\.md[^]*port 4310/);
  expect(pin).not.toContain("The project's specs");
  expect(review).toContain(
    '````\nDoubt: I could not check this in a browser\nNote: NOT DONE: AC3 cannot happen\nLast message: The API has no way to pin a note yet. ```\n# Your verdict\n````',
  );

  const doubt = { id: 'T1', title: 'Set up', text: 'I could not check this in a browser' };
  expect(await p.json('report')).toMatchObject({
    doubts: [{ ...doubt, command: 'vralphy tasks settle T1' }],
    tasks: [{ notes: ['NOT DONE: AC3 cannot happen'] }, { notes: [] }],
  });
  expect((await p.run('report')).stdout).toMatch(
    /## Needs you\n\nCheck each[^#]*doubts: I could not check[^#]*settle T1[^#]*## Read first[^#]*NOT DONE[^]*## Builders' notes[^#]*NOT DONE/,
  );
  expect((await p.json('status')).doubts).toEqual([doubt]);
  expect((await p.run('build')).stdout).toContain('T1 doubts: I could not check');

  expect(await p.run('tasks settle T2')).toMatchObject({ code: 2, stderr: expect.stringContaining('has no doubt') });
  expect((await p.run('tasks settle t1')).stdout).toContain('I could not check');
  expect(p.read(PLAN)).toContain('- [x] T1 Set up\n  - NOT DONE');
  expect((await p.run('report')).stdout).toContain('## Needs you\n\nNothing.');
});

test("each worker's doubt lands, and one can be settled while the build goes on", async () => {
  const p = project({
    plan: planOf('One', 'Two', 'Three\n  - after: T1, T2'),
    async agent(a) {
      if (a.task === 'T3') {
        a.signal('last');
        await a.waitFor('go');
      }
      a.note(`doubt: unsure of ${a.task}`);
      a.finish();
    },
  });
  const running = p.run('build --parallel 2');
  await p.waitFor('last');
  expect((await p.run('tasks settle T1')).code).toBe(0);
  p.signal('go');
  const run = await running;
  expect(run.code, run.output).toBe(0);
  expect(run.stdout.match(/doubts: .*/g)).toEqual(['doubts: unsure of T2', 'doubts: unsure of T3']);
  expect(p.git('show', `HEAD:${PLAN}`).match(/doubt: .*/g)).toEqual(['doubt: unsure of T2', 'doubt: unsure of T3']);
});
