import { expect, test } from 'vitest';
import { rebaseEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';

const BEFORE = '# Plan\n\nIntro.\n\n## One\n- [x] T1 A\n- [ ] T2 B\n  - [ ] step\n  - old\n\n## Two\n- [ ] T3 C\n';
const edited = (edits) => edits.reduce((text, [from, to]) => text.replace(from, to), BEFORE);
const rebased = (own, others, saved = (text) => text) =>
  rebaseEdits(...[BEFORE, edited(own), edited(others)].map((text) => parsePlan(saved(text)))).text;

const OTHERS = [['- [ ] T3 C\n', '- [x] T3 C\n  - theirs\n- [ ] T8 Theirs\n']];

test.each([
  ['a note', [['  - old\n', '  - old\n  - new\n']]],
  ['a reworded note', [['old', 'older']]],
  ['a ticked step', [['[ ] step', '[x] step']]],
  ['a question', [['  - old\n', '  - old\n  - question: Why?\n']]],
  ['a new task in its place', [['- [ ] T2', '- [ ] T9 New\n  - after: T1\n- [ ] T2']]],
  ['a new section', [['## Two', '## Between\n\n- [ ] T9 New\n\n## Two']]],
  ['prose', [['Intro.', 'Better.\n\n```\ncode\n```']]],
  [
    'a moved task',
    [
      ['- [x] T1 A\n', ''],
      ['  - old\n', '  - old\n- [x] T1 A\n'],
    ],
  ],
  ['a pruned task', [['- [x] T1 A\n', '']]],
])('%s is replayed, and every other byte stays', (_, own) => {
  expect(rebased(own, OTHERS)).toBe(edited([...own, ...OTHERS]));
  const windows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  expect(rebased(own, OTHERS, windows)).toBe(windows(edited([...own, ...OTHERS])));
});

test('additions in one place follow those of others, and the same one is not made twice', () => {
  const adding = (word, id) => [
    ['  - old\n', `  - old\n  - ${word}\n`],
    ['T3 C\n', `T3 C\n- [ ] ${id} ${word}\n`],
  ];
  const both = rebased(adding('mine', 'T9'), adding('theirs', 'T8'));
  expect(both).toContain('  - old\n  - theirs\n  - mine\n');
  expect(both).toContain('T3 C\n- [ ] T8 theirs\n- [ ] T9 mine\n');
  expect(rebased(adding('mine', 'T9'), adding('mine', 'T9'))).toBe(edited(adding('mine', 'T9')));
});

test('a finished task stays when others have since noted it or waited for it', () => {
  const prune = [['- [x] T1 A\n', '']];
  for (const others of [[['T1 A\n', 'T1 A\n  - keep\n']], [['T3 C\n', 'T3 C\n  - after: T1\n']]]) {
    expect(rebased(prune, others)).toBe(edited(others));
  }
});

test('a new task does not wait for one that was removed, nor fall under a heading that sets it aside', () => {
  const own = [['T3 C\n', 'T3 C\n- [ ] T9 New\n  - after: T2, T3\n']];
  const { tasks } = parsePlan(rebased(own, [['## Two\n- [ ] T3 C\n', '## Future work\n']]));
  expect(tasks.at(-1)).toMatchObject({ id: 'T9', after: ['T2'] });
});

test('with nothing to replay or nothing changed, the other plan is returned as it is', () => {
  const [before, other] = [BEFORE, edited(OTHERS)].map(parsePlan);
  expect(rebaseEdits(before, before, other)).toBe(other);
  expect(rebaseEdits(before, other, parsePlan(BEFORE))).toBe(other);
});
