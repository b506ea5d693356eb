import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectAt } from '../../../src/config/project.ts';
import { changesSection } from '../../../src/features/planning/changes-section.ts';
import { keepPlannedTexts, readSpecTexts, specChanges } from '../../../src/features/report/spec-changes.ts';
import { Git } from '../../../src/git/git.ts';
import { addTask } from '../../../src/plan/edit.ts';
import { parsePlan } from '../../../src/plan/parse.ts';
import { plannedSpecsIn, withPlannedSpecs } from '../../../src/plan/planned-specs.ts';
import { scratch, writeFiles } from '../../support/scratch.js';

const [PLAN, PATH] = ['IMPLEMENTATION_PLAN.md', 'specs/notes.md'];
const TASKS = '- [ ] T1 Serve notes\n  - spec: specs/notes.md#AC1,AC2\n';
const SPEC = `# Notes

The API listens on port 4310, and
is **small**.

## Acceptance criteria

- AC1: A note \`**hi**\` is shown in bold.
- AC2: A pinned note comes first.
`;

function repository(folder = '', top = scratch()) {
  const root = join(top, folder);
  const env = { PATH: '/usr/bin:/bin:/usr/local/bin', HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], { cwd: top, env });
  const plan = () => parsePlan(readFileSync(join(root, PLAN), 'utf8'));
  git('init', '--quiet');
  const self = {
    git,
    write: (files) => writeFiles(root, files),
    remove: (path) => rmSync(join(root, path)),
    commit(files = {}, message = 'By the user') {
      self.write(files);
      git('add', '-A');
      git('commit', '--quiet', '-m', message);
    },
    land: (files) =>
      self.commit({ [PLAN]: plan().text.replace('[ ]', '[x]'), ...files }, 'feat: x\n\nVralphy-Task: T1'),
    record: () =>
      self.write({ [PLAN]: withPlannedSpecs(plan(), keepPlannedTexts(projectAt(root), readSpecTexts(root))).text }),
    changes: () => specChanges(projectAt(root), new Git(projectAt(root).repository, env), plan()),
    told: async () => changesSection(await self.changes()),
    clone() {
      const there = scratch();
      git('clone', '--quiet', '.', there);
      return repository(folder, there);
    },
  };
  return self;
}

describe.each([
  ['a plan with a record', true, ''],
  ['a plan without one', false, ''],
  ['a plan without one, in a folder', false, 'apps/web'],
])('in a fresh clone of %s', (_, hasRecord, folder) => {
  function built() {
    const repo = repository(folder);
    repo.write({ [PATH]: SPEC, 'specs/other.md': 'Other.\n', [PLAN]: TASKS });
    if (hasRecord) repo.record();
    repo.commit();
    repo.land();
    return repo;
  }

  test('each edit is told, also after later commits of the plan, and formatting is not', async () => {
    const repo = built().clone();
    const toldOf = (spec) => {
      repo.write({ [PATH]: spec });
      return repo.told();
    };
    expect(await toldOf(SPEC)).toBe(false);
    const formatted = `\uFEFF${SPEC.replace('and\n', 'and ').replace('**small**', '_small_').replaceAll('- AC', '* AC').replaceAll('\n', '\r\n')}`;
    expect(await toldOf(formatted)).toBe(false);
    expect(await toldOf(formatted.replace('first', 'last'))).toContain(
      '```\n@@ ## Acceptance criteria\n- - AC2: A pinned note comes first.\n+ * AC2: A pinned note comes last.\n```',
    );
    expect(await toldOf(`${SPEC}\n## Assumptions\n\nNotes are UTF-8.\n`)).toContain('+ Notes are UTF-8.');
    expect(await toldOf(SPEC.replace(/- AC2.*\n/, ''))).toMatch(/Deleted criteria: AC2\.[^]*- - AC2: A pinned/);
    expect(await toldOf(SPEC.replace('**hi**', '*hi*'))).toContain('+ - AC1: A note `*hi*`');
    expect(await toldOf(SPEC.replace('4310', '5000'))).toMatch(
      /- The API listens on port 4310[^]*\+ The API listens on port 5000/,
    );
    repo.commit();
    const planText = repo.git('show', `HEAD:${join(folder, PLAN)}`).toString();
    repo.commit({ [PLAN]: `- [ ] T2 Unrelated\n${planText}` });
    expect(await repo.clone().told()).toContain('port 4310');
    repo.record();
    expect(await repo.told()).toBe(false);
  });

  test('a deleted spec is told with its text, and a moved or new one is no change', async () => {
    const repo = built().clone();
    repo.remove(PATH);
    expect(await repo.told()).toMatch(/"specs\/notes\.md" was deleted\. Deleted criteria: AC1, AC2\.[^]*port 4310/);
    repo.write({ 'specs/api/renamed.md': SPEC, 'specs/new.md': 'New.\n' });
    expect(await repo.told()).toBe(false);
    repo.remove('specs/api/renamed.md');
    repo.write({ 'specs/api/notes.md': SPEC.replace('4310', '5000') });
    expect(await repo.changes()).toMatchObject([{ path: 'specs/api/notes.md', change: 'edited', before: SPEC }]);
  });
});

test('an edit between planning and the first commit is told, in another clone without the earlier text', async () => {
  const repo = repository();
  repo.write({ [PATH]: SPEC, [PLAN]: TASKS });
  expect(await repo.told()).toBe(false);
  repo.record();
  repo.commit({ [PATH]: SPEC.replace('4310', '5000') });
  expect(await repo.told()).toContain('- The API listens on port 4310');
  expect(await repo.clone().told()).toContain('was edited. Its earlier text is not in this clone.');
});

test('without a record, a new task that cites the spec counts as planning it', async () => {
  const repo = repository();
  repo.commit({ [PATH]: SPEC, [PLAN]: TASKS });
  repo.commit({ [PATH]: SPEC.replace('4310', '5000'), [PLAN]: `${TASKS}- [ ] T2 Move\n  - spec: notes.md\n` });
  expect(await repo.told()).toBe(false);
});

test('a huge change leaves room for a small one', () => {
  const before = Array.from({ length: 9000 }, (_, at) => `- AC${at}: Thing ${at}.`).join('\n');
  const told = changesSection([
    { path: 'specs/huge.md', change: 'deleted', before, after: '' },
    { path: PATH, change: 'edited', before: SPEC, after: SPEC.replace('4310', '5000') },
  ]);
  expect(told).toMatch(/more lines left out[^]*port 5000/);
  expect(told.length).toBeLessThan(26_000);
});

test.each([TASKS, TASKS.replaceAll('\n', '\r\n'), '### [ ] T1 Serve\n\nA note.', `${TASKS}\n\`\`\`\nopen fence\n`])(
  'the record changes no task of %j, and is written once',
  (text) => {
    const specs = new Map([['specs/a --> 100%.md', '0123456789ab']]);
    const plan = withPlannedSpecs(parsePlan(text), specs);
    expect(plan.tasks).toEqual(parsePlan(text).tasks);
    expect(withPlannedSpecs(plan, specs).text).toBe(plan.text);
    expect(plannedSpecsIn(addTask(plan, { id: 'T2', title: 'More' }, 'last'))).toEqual(specs);
  },
);
