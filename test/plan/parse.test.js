import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { UserError } from '../../src/errors.ts';
import { parsePlan } from '../../src/plan/parse.ts';

const fixture = (name) => readFileSync(new URL(`../fixtures/plans/${name}`, import.meta.url), 'utf8');
const openTitles = (text) => parsePlan(text).tasks.flatMap((task) => (task.state === 'open' ? task.title : []));
const only = (text) => {
  const { tasks } = parsePlan(text);
  expect(tasks).toHaveLength(1);
  return tasks[0];
};
const withLine = (line) => only(`- [ ] T9 Work\n  - ${line}\n`);

describe.each(Object.entries(JSON.parse(fixture('expected.json'))))('%s', (name, { open }) => {
  const clean = fixture(name).replace('\uFEFF', '').replaceAll('\r\n', '\n');
  test.each([
    ['as it is', fixture(name)],
    ['with CRLF and a BOM', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
    ['with CR', clean.replaceAll('\n', '\r')],
    ['with tabs', clean.replace(/^ {2}/gm, '\t')],
    ['with trailing spaces', clean.replaceAll('\n', '  \n')],
    ['quoted', clean.replace(/^/gm, '> ')],
    ['after front matter', `---\ntodo:\n- [ ] no task\n---\n${clean}`],
  ])('%s', (_, text) => expect(openTitles(text)).toEqual(open));
});

test('reads a whole task', () => {
  const source = [
    '- [ ] T2 Lock an account',
    '  - spec: specs/auth.md#AC2',
    '  - after: T1',
    '  - check: `npm test -- lockout`',
    '  - A note.',
    '  - [ ] A step',
  ];
  expect(parsePlan(['## Auth', '- [x] T1 Hash', ...source, '', 'Prose.'].join('\r\n')).tasks[1]).toEqual({
    id: 'T2',
    title: 'Lock an account',
    state: 'open',
    line: 3,
    section: 'Auth',
    after: ['T1'],
    specs: [{ path: 'specs/auth.md', criteria: ['AC2'] }],
    checks: ['npm test -- lockout'],
    blocked: null,
    question: null,
    answers: [],
    doubts: [],
    disputes: [],
    source: source.join('\n'),
  });
});

describe('ids', () => {
  test.each([
    '[ ] T3 Title',
    '[ ] **T3:** Title',
    '[ ] **T3**: Title',
    '[ ] **T3: Title**',
    '[ ] **T3** - Title',
    '[ ] [t3] Title',
    '[ ] (T3) Title',
    '[ ] `T3` Title',
    '[ ] T03. Title',
    '[ ] T-003 — Title',
    '[ ] T3:Title',
    '[ ] T3 **Title**',
    '[ ] T3 Title <!-- why -->',
    '**[ ] T3 Title**',
  ])('%s', (head) => expect(only(`- ${head}`)).toMatchObject({ id: 'T3', title: 'Title' }));

  test.each(['T5-small tuning', 'T2D support', 'T1/T2 mapping', 'T3.1 Part', "T1's owner", '**/*.ts and **/*.js'])(
    '"%s" has none',
    (title) => expect(only(`- [ ] ${title}`)).toMatchObject({ id: null, title }),
  );
});

describe('boxes', () => {
  test.each([
    ['-[ ] A', ['A']],
    ['- [] A\n- [/] B\n- [🚧] C\n- [ x] D\n- [✓] E', ['A', 'B', 'C']],
    ['• [ ] A\n1.2 [ ] B\n-\u00a0[\u00a0] C', ['A', 'B', 'C']],
    ['**Phase 2**\n5. [ ] A', ['A']],
    ['Phase 1:\n\t- [ ] A\n\t- [ ] B', ['A', 'B']],
    ['- Backend\n  - [ ] A\n    - [ ] step', ['A']],
    ['<details>\n<summary>More</summary>\n- [ ] A\n</details>', ['A']],
    ['- [ ] [A](a.md) page\n- [x](b.md)\n- [1] cited\n- `[ ]` legend\n- [ ]', ['[A](a.md) page']],
    ['- [ ] A\n  -\n- [ ] B\n---', ['A', 'B']],
    ['### [ ] A\n- [ ] step\n#### [ ] step\n### [x] B\n- [ ] C', ['A', 'C']],
    ['[ ] A\n---', ['A']],
    ['- [x] A\n        ```\n        - [ ] example\n        ```', []],
    ['~~~\n```\n- [ ] example\n~~~\n<pre>\n- [ ] example\n</pre>', []],
    ['<div>\n<!--\n- [ ] hidden\n-->\n</div>', []],
  ])('%j', (text, titles) => expect(openTitles(text)).toEqual(titles));

  test('a ticked box under a ticked task is a task only if it has an id', () => {
    expect(parsePlan('- [x] A\n  - [x] step\n  - [x] T2 B').tasks.map((task) => task.title)).toEqual(['A', 'B']);
  });

  test('says which open boxes it passed over, and why', () => {
    const text = '- [-] A\n- [ ] ~~B~~\n## Notes\n\n    - [ ] C\n\n## **Future work**\n- [ ] D\n- [x] E';
    expect(parsePlan(text)).toMatchObject({
      tasks: [],
      passedOver: [
        { line: 1, heading: 'crossed out' },
        { line: 2, heading: 'crossed out' },
        { line: 5, heading: 'indented as code' },
        { line: 8, heading: 'Future work' },
      ],
    });
  });
});

describe('headings and labels', () => {
  test.each([
    'Acceptance Criteria',
    '6.1.5 Phase 1 Acceptance Criteria',
    '📊 Success metrics',
    'Metrics',
    'Exit criteria for the beta',
    '8. Definition of Done (v1.0)',
    'Manual QA checklist',
    'Checklist for testers',
    'Pre-launch checklist',
    'Verification',
    'Phase 5: Future Enhancements',
    'Sharing (post-MVP)',
    'Out of scope for v1',
    'Non-goals',
    'Won’t do',
  ])('"%s" sets boxes aside', (heading) => expect(openTitles(`# Plan\n## ${heading}\n- [ ] A`)).toEqual([]));

  test.each([
    'Metrics dashboard',
    'Phase 4: Metrics',
    'Prometheus metrics',
    'Search criteria',
    'Search criteria filter',
    'Checklist editor',
    'Implementation checklist',
    'Add a release checklist',
    'Future-dated payments',
    'Deferred loading',
    'Saved for later',
    'Orders: paid, cancelled',
    'Email verification',
    'Testing',
    'Backlog',
  ])('"%s" is work', (heading) => expect(openTitles(`# Plan\n## ${heading}\n- [ ] A`)).toEqual(['A']));

  test.each([
    '## Future work\n### Mobile\n- [ ] no\n## Search\n- [ ] A',
    '# Release checklist\n## Search\n- [ ] A',
    'Out of scope\n------------\n- [ ] no\n\nSearch\n------\n- [ ] A',
    '- [ ] A\n**Acceptance criteria:**\n- [ ] no',
    '**Acceptance criteria:**\n- [ ] no\n\n**Backend**\n- [ ] A',
    'Done when:\n\n- [ ] no\n\nNow for the rest.\n\n- [ ] A',
    '**Success criteria**\n\n**Speed:**\n- [ ] no\n\n**Size:**\n- [ ] no\n\n**Tasks:**\n- [ ] A',
    '- [x] Done\n  - Acceptance criteria:\n    - [ ] no\n- [ ] A',
    '- [x] Done\n  **Acceptance:**\n  - [ ] no\n- [ ] A',
    '### [x] Done\n#### Acceptance criteria\n- [ ] no\n### [ ] A',
  ])('%j', (text) => expect(openTitles(text)).toEqual(['A']));
});

describe('fields', () => {
  test.each([
    '- [ ] A\n  - **Check:** `make t`',
    '- [ ] A\n\t* **CHECK**: `make t`',
    '- [ ] A\n  check: `make t`',
    '- [ ] A\ncheck: make t',
    '10. [ ] A\n  - check: `make t`',
    '- [ ] A\n<!-- why -->\n\n  - check: `make t`',
    '- [ ] A\n  - check: `make\n    t`',
    '- [ ] A\n  - Checks:\n    - `make t`',
    '- [ ] A\n  - check:\n    ```sh\n    make t\n    ```',
    '- [ ] A\n  - [ ] step\n    - check: `make t`',
    '> - [ ] A\n>   - check: `make t`',
    '### [ ] A\n\nSome words.\n\n**Check:** `make t`\n\n## Other\ncheck: `make u`',
  ])('%j', (text) => expect(only(text).checks).toEqual(['make t']));

  test.each([
    ['`npm test` passes', ['npm test']],
    ['run `a`, `b` and `c`', ['a', 'b', 'c']],
    ['`` echo `date` ``', ['echo `date`']],
    ['grep -q "the end" out.txt', ['grep -q "the end" out.txt']],
    ['CI=1 mytool verify', ['CI=1 mytool verify']],
    ['./verify.sh', ['./verify.sh']],
    ['that the button is red', []],
    ['Button turns red', []],
    ['make sure it works', []],
    ['`config.json` has the key', []],
    ['none', []],
  ])('check: %s', (value, checks) => expect(withLine(`check: ${value}`).checks).toEqual(checks));

  test.each([
    ['t1, T02 and T4', ['T1', 'T2', 'T4']],
    ['**T1** (not T7), [T2](#t2)', ['T1', 'T2']],
    ['T1-T3', ['T1', 'T2', 'T3']],
    ['T1 is merged.', ['T1']],
    ['none', []],
    ['the page shows T1', []],
    ['3 retries it gives up', []],
  ])('after: %s', (value, after) => expect(withLine(`After: ${value}`).after).toEqual(after));

  test.each([
    ['specs/a.md#AC2,AC3', [['specs/a.md', 'AC2', 'AC3']]],
    [
      '[Login](./specs/a.md#ac2), `specs/b c.md` (AC1-AC2)',
      [
        ['specs/a.md', 'AC2'],
        ['specs/b c.md', 'AC1', 'AC2'],
      ],
    ],
    ['specs/a.md and specs/café menu.md.', [['specs/a.md'], ['specs/café menu.md']]],
    ['specs/a.md#lockout', [['specs/a.md', 'lockout']]],
    ['to be written', []],
  ])('spec: %s', (value, specs) => {
    expect(withLine(`spec: ${value}`).specs.map(({ path, criteria }) => [path, ...criteria])).toEqual(specs);
  });

  test('a reason or an unanswered question blocks a task', () => {
    expect(withLine('blocked: no key\n    for the API')).toMatchObject({
      state: 'blocked',
      blocked: 'no key for the API',
    });
    expect(withLine('**Blocked:** No').state).toBe('open');
    expect(withLine('question: Red?\n  - answer: no')).toMatchObject({
      state: 'open',
      question: null,
      answers: ['no'],
    });
    expect(withLine('question: Red?\n  - answer: no\n  - question: Blue?')).toMatchObject({
      state: 'blocked',
      question: 'Blue?',
    });
  });
});

test('reads 20,000 tasks, and refuses a plan past the limit', () => {
  expect(parsePlan('- [ ] Work\n  - check: `make`\n'.repeat(20_000)).tasks).toHaveLength(20_000);
  expect(() => parsePlan('\n'.repeat(600_000))).toThrow(UserError);
});

test('a numbered task straight under a label keeps its fields, whatever its number', () => {
  const { tasks } = parsePlan('**Phase 2**\n10. [ ] T1 Pay\n\n    - check: `make`\n');
  expect(tasks).toMatchObject([{ id: 'T1', checks: ['make'] }]);
});
