import { join } from 'node:path';
import { expect, test } from 'vitest';
import { criteriaNeeds } from '../../../src/features/report/criteria-needs.ts';
import { scenarioVerdict } from '../../../src/features/report/labels.ts';
import { recordText } from '../../../src/plan/exam.ts';
import { criteriaRows } from '../../../src/surfaces/terminal/criteria.ts';
import { scratch, writeFiles } from '../../support/scratch.js';
import { criteria, EXAM, HOLLOW, PLAN, PROVING, repository, SPEC } from './repository.js';

const FAILED = { status: 'failed', summary: 'exit 1', output: 'expected 849\ngot 849.15\n' };

function examined(texts, exam, folder) {
  const repo = repository(criteria(...texts), folder);
  repo.write({ [EXAM]: exam });
  repo.land('T1', `${SPEC}#${texts.map((_, at) => `AC${at + 1}`).join()}`);
  return repo;
}

const verdicts = async (repo) => (await repo.traces()).flatMap(({ scenarios }) => scenarios.map(scenarioVerdict));
const nextSteps = async (repo) =>
  criteriaNeeds(await repo.specs()).map(({ status, names, command }) => [status, names, command]);

test.each(['', 'apps/web'])(
  'only a scenario that needs the work proves a criterion, in the folder "%s"',
  async (folder) => {
    const exam =
      '- AC1: `one`\n- AC2: `two`\n- AC3: `three`\n- AC4: look: Is it calm?\n- AC5: `five`\n- AC6: withdrawn: `six` (wrong)\n';
    const repo = examined('a b c d e f g'.split(' '), exam, folder);
    expect(await repo.standings()).toBe('tested tested tested look tested tested tested');
    expect((await verdicts(repo))[0]).toBe('has not been run in this clone (vralphy verify --no-ai runs it)');

    await repo.ran({
      one: PROVING,
      two: HOLLOW,
      three: FAILED,
      five: { status: 'skipped', summary: 'No browser.' },
      six: FAILED,
    });
    expect(await repo.standings()).toBe('proven tested failing look look tested tested');
    expect(await verdicts(repo)).toEqual([
      'passed',
      'passed, but passes without the work too, so it proves nothing',
      'failed',
      'could not be run on this machine',
      'was withdrawn, and counts for nothing',
    ]);
    expect((await repo.traces()).flatMap(({ look }) => look?.note ?? [])).toEqual(['Is it calm?', 'No browser.']);
  },
);

test('a criterion with several scenarios is proven only while they all pass', async () => {
  const repo = examined(['a'], '- AC1: `one`\n- AC1: `two`\n- AC1: look: Is it calm?\n');
  await repo.ran({ one: PROVING, two: FAILED });
  expect(await repo.standings()).toBe('failing');
  repo.write({ [EXAM]: '- AC1: `one`\n- AC1: `two`\n- AC1: `three`\n' });
  await repo.ran({ two: HOLLOW });
  expect(await repo.standings()).toBe('tested');
  await repo.ran({ three: HOLLOW });
  expect(await repo.standings()).toBe('proven');
});

test('a pass lapses when the code changes, a failure does not, and neither counts on another branch', async () => {
  const repo = examined(['a', 'b'], '- AC1: `one`\n- AC2: `two`\n');
  const base = repo.git('rev-parse', 'HEAD');
  const ranOn = repo.commit('More code');
  await repo.ran({ one: PROVING, two: FAILED });
  repo.write({ [PLAN]: '# Plan\n' });
  repo.git('add', '-A');
  repo.git('commit', '-m', 'Only the plan');
  expect(await repo.standings()).toBe('proven failing');

  repo.commit('By the user');
  expect(await repo.standings()).toBe('tested failing');
  expect((await verdicts(repo))[0]).toContain(
    `passed when last run, on older code (${ranOn.slice(0, 7)}; vralphy verify --no-ai`,
  );
  expect(await nextSteps(repo)).toEqual([['failing', 'AC2', 'vralphy verify --no-ai']]);

  repo.git('checkout', '--detach', base);
  expect(await repo.standings()).toBe('tested tested');
});

test('an edit of a script voids its result, and an edit of a criterion its scenarios', async () => {
  const repo = examined(['a', 'b'], '- AC1: `one`\n- AC2: `two`\n');
  const record = recordText(SPEC, { criteria: ['AC1', 'AC2'], specText: criteria('a', 'b') });
  repo.write({ '.vralphy/exams/a/examined.txt': record });
  await repo.ran({ one: PROVING, two: PROVING });
  repo.write({ [SPEC]: criteria('**a**', 'b, edited') });
  expect(await repo.standings()).toBe('proven stale');
  expect((await repo.traces())[1].scenarios).toEqual([]);
  repo.write({ '.vralphy/exams/a/one.sh': 'true\n' });
  expect(await repo.standings()).toBe('tested stale');
});

test("a finished task's check that has broken fails its criteria, and is told once", async () => {
  const repo = examined(['a', 'b'], '- AC1: `one`\n');
  repo.write({ [PLAN]: `- [x] T1 Both\n  - spec: ${SPEC}#AC1,AC2\n  - check: \`own\`\n` });
  await repo.ran({ one: PROVING, own: FAILED });
  expect(await repo.standings()).toBe('failing failing');
  expect(criteriaNeeds(await repo.specs())).toMatchObject([
    { names: 'AC1, AC2', command: 'vralphy build', failures: [{ command: 'own', output: FAILED.output }] },
  ]);
});

test("each criterion gets its own pictures of the examiner's, and none that is gone", async () => {
  const repo = examined(['a', 'b'], '- AC1: look: Calm?\n- AC2: look: Bold?\n');
  const folder = scratch();
  writeFiles(folder, { 'ac1-home.png': '', 'AC2.png': '', 'all.png': '' });
  const at = (...names) => names.map((name) => join(folder, name));
  repo.store().setNotes(SPEC, { pictures: at('ac1-home.png', 'AC2.png', 'all.png', 'gone.png') });
  const pictures = (await repo.traces()).map(({ look }) => look.pictures);
  expect(pictures).toEqual([at('ac1-home.png', 'all.png'), at('AC2.png', 'all.png')]);
});

test('code that no task built is proven by its exam, and each criterion that is not has its next command', async () => {
  const repo = repository(criteria('a', 'b', 'c', 'd', 'e'));
  repo.write({ [EXAM]: '- AC1: `one`\n- AC2: `two`\n- AC3: `three`\n' });
  repo.commit('By the user');
  await repo.ran({ one: PROVING, two: FAILED });
  expect(await repo.standings()).toBe('proven failing unplanned unplanned unplanned');
  expect(await nextSteps(repo)).toEqual([
    ['failing', 'AC2', 'vralphy verify --no-ai'],
    ['unplanned', 'AC3', 'vralphy verify --no-ai'],
    ['unplanned', 'AC4, AC5', 'vralphy plan'],
  ]);
  repo.write({ 'specs/b.md': '# B\n\nIt is quick.\n' });
  expect(criteriaRows(await repo.specs(), { showsAll: false }).at(-1)).toEqual([
    'not planned',
    'specs/a.md#AC4, AC5, specs/b.md\nCited by no task. To plan the work: vralphy plan',
  ]);
});

test('status is one line where all is proven, and otherwise starts with what fails', async () => {
  const repo = examined(['a', 'b'], '- AC1: `one`\n- AC2: `two`\n');
  const rows = async (showsAll = false) => criteriaRows(await repo.specs(), { showsAll });
  await repo.ran({ one: { ...PROVING, output: '849\n' }, two: PROVING });
  expect(await rows()).toEqual([['Specs', '2 proven']]);
  expect(await rows(true)).toContainEqual(['proven', 'specs/a.md#AC1: a\n`one` passed\n| 849']);

  await repo.ran({ one: HOLLOW, two: { ...FAILED, output: '\x1b[31mgot 849.15\x1b[0m\nTasks  all done' } });
  expect(await rows()).toEqual([
    ['Specs', expect.stringMatching(/^1 failing, 1 tested\n.*not for each criterion.*\n.*#AC1 .*proves nothing\.$/)],
    ['failing', 'specs/a.md#AC2: b\n`two` failed\n| got 849.15\n| Tasks  all done\nTo have it fixed: vralphy build'],
  ]);
});
