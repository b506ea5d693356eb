// What a user may do to an exam or a project that could make its verdict wrong.

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  EXAM,
  EXAM_FILES,
  examOf,
  pricing,
  RIGHT,
  rolesOf,
  SPEC,
  script,
  statusesOf,
  TASK,
} from '../support/pricing.js';
import { CHECK, planOf } from '../support/project.js';

const PROVEN = { AC1: 'proven', AC2: 'proven' };
const NO_RANGE_ERROR = RIGHT.replace(/ {2}if .*\n/, '');
const expectCode = (run, code) => expect(run.code, run.output).toBe(code);

test('an exam whose folder was deleted is written afresh, and verify names its failures first', async () => {
  const files = { 'src/price.mjs': NO_RANGE_ERROR, 'specs/README.md': '# The specs\n' };
  const p = pricing({
    plan: null,
    files,
    exam: { ...EXAM_FILES, 'exam.md': `- AC1: look: is it fair?\n${examOf('AC2')}` },
  });
  expect((await p.run('verify --no-ai')).output).toContain('The exam of specs/price.md is missing or out of date');
  await p.run('verify');
  rmSync(p.path(EXAM), { recursive: true });
  const run = await p.run('verify');
  expectCode(run, 3);
  expect(run.output).toContain('\nFailing: specs/price.md AC2. For you to look at: specs/price.md AC1.\n');
  expect([rolesOf(p), p.git('status', '--porcelain')]).toEqual([['exam', 'exam'], '']);
  const report = (await p.run('report')).stdout;
  expect(report).toContain('Once you are satisfied, delete its');
  expect(report).not.toContain('README');
});

test("scenarios get their logs and the user's pictures, and the product a file that is named like a test", async () => {
  const reads = (name) => `import('node:fs').then((fs) => fs.readFileSync('${EXAM}/${name}'));\n`;
  const p = pricing({
    plan: null,
    files: {
      'src/price.mjs': `import './ab-test.mjs';\n${RIGHT}`,
      'src/ab-test.mjs': '',
      'spec/openapi.yaml': 'openapi: 3.1.0\n',
      [`${EXAM}/input.png`]: '\0PNG',
    },
    before: (a) => void a.fs.readFileSync('spec/openapi.yaml'),
    exam: {
      ...EXAM_FILES,
      'ac1.mjs': EXAM_FILES['ac1.mjs'] + reads('access.log') + reads('input.png'),
      'ac2.mjs': script("assert.equal(typeof discount, 'function');"),
      'access.log': 'GET /\n',
      'output.log': 'Listening\n',
    },
  });
  expectCode(await p.run('verify'), 0);
  expect(await statusesOf(p)).toEqual({ AC1: 'proven', AC2: 'unplanned' });
  expect(p.git('ls-files', EXAM).match(/\w+\.(?:log|png)/g)).toEqual(['access.log', 'input.png']);
});

test('what set-up has built from older code is not examined', async () => {
  const fromDist = Object.entries(EXAM_FILES).map(([name, text]) => [name, text.replace('src/', 'dist/')]);
  const p = pricing({
    files: { 'src/price.mjs': NO_RANGE_ERROR, '.gitignore': 'dist\n' },
    config: { setup: ['mkdir -p dist && cp src/* dist/'] },
    exam: Object.fromEntries(fromDist),
  });
  expectCode(await p.run('build'), 0);
  expect(rolesOf(p)).toEqual(['build', 'exam']);
});

test('a script that has moved is still taken away, and then does nothing', async () => {
  const p = pricing({
    plan: planOf(TASK, 'Move it\n  - spec: specs/price.md'),
    before: (a) => {
      if (a.role !== 'build') return undefined;
      if (a.task === 'T2') a.sh('mkdir bin && mv price.sh bin/');
      else for (const name of ['price.sh', 'README.md']) a.write(name, `# ${name}\ntest "$1" -le 100\n`);
      a.tick();
      return 'feat: price';
    },
    exam: { 'exam.md': '- AC1: `sh bin/price.sh 15`\n- AC2: `! sh bin/price.sh 101`\n' },
  });
  expectCode(await p.run('build'), 0);
  expect(await statusesOf(p)).toEqual({ AC1: 'built', AC2: 'proven' });
});

test('an exam that a person wrote does not prove a criterion that was edited since it was built', async () => {
  const files = Object.fromEntries(Object.entries(EXAM_FILES).map(([name, text]) => [`${EXAM}/${name}`, text]));
  const p = pricing({ files });
  await p.run('build');
  expect([rolesOf(p), await statusesOf(p)]).toEqual([['build'], PROVEN]);
  p.write({ 'specs/price.md': SPEC.replace('100%', '50%') });
  expect(await statusesOf(p)).toEqual({ AC1: 'proven', AC2: 'stale' });
});

test.each(['build', 'verify'])('a stop lets the examiner of %s finish, and calls no other', async (command) => {
  const p = pricing({
    plan: planOf(`${TASK}\n  - spec: specs/tax.md`),
    files: { 'specs/tax.md': SPEC },
    before: async (a) => {
      if (a.role !== 'exam') return;
      a.signal('examining');
      await a.waitFor('stopped');
    },
  });
  const running = p.run(command);
  await p.waitFor('examining');
  await p.run('stop');
  p.signal('stopped');
  expect((await running).output).toContain('Stopped, as you asked.');
  expect([rolesOf(p).filter((role) => role === 'exam'), p.exists(`${EXAM}/exam.md`)]).toEqual([['exam'], true]);
});

test('an unticked box is named, and so is the broken check of a task that cites no criterion', async () => {
  const p = pricing({ plan: `${planOf('Scaffold\n  - check: `cat T1.txt`')}\n## Later\n\n- [ ] Maybe\n` });
  expect((await p.run('build')).output).toContain('Every task is done. The plan has 1 unticked box');
  p.git('rm', '--quiet', 'T1.txt');
  p.commit();
  expectCode(await p.run('verify --no-ai'), 3);
  const broken = [{ id: 'T1', check: { command: 'cat T1.txt' }, command: 'vralphy build' }];
  for (const view of ['report', 'status']) expect((await p.json(view)).brokenChecks).toMatchObject(broken);
  expect((await p.run('report')).stdout).toMatch(/Needs you[^#]*T1 Scaffold[^#]*No such file/);
  expect((await p.run('status')).stdout).toContain('The check of T1 Scaffold');
});

test("verify runs a task's check that is a general one too, and a build sees that it has been fixed", async () => {
  const p = pricing({ plan: planOf(`${TASK}\n  - check: \`${CHECK}\``), config: { exam: false } });
  await p.run('build');
  p.commit({ broken: 'red', '.vralphy/exams/gone/exam.md': examOf('AC1') });
  const run = await p.run('verify --no-ai');
  expectCode(run, 3);
  expect(run.output).toContain('.vralphy/exams/gone/ is the exam of no spec');
  rmSync(p.path('broken'));
  p.commit();
  expectCode(await p.run('build'), 0);
});
