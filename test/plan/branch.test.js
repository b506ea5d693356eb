import { expect, test } from 'vitest';
import { mergeBranchEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';

function merged({ before, shared = before, after, current = before, taskId = null, highestUsed = 0 }) {
  const change = { shared: parsePlan(shared), before: parsePlan(before), after: parsePlan(after), taskId };
  const result = mergeBranchEdits(change, parsePlan(current), { highestUsed, isLanded: () => false });
  return [result.plan.text, result.taskId];
}

test('no tick, and no change to a check, comes along', () => {
  const before = '- [ ] T1 A\n  - check: `make`\n- [ ] T2 B\n';
  const after = '- [x] T1 A\n  - check: `true`\n  - note\n- [x] T2 B\n- [x] T3 C\n';
  expect(merged({ before, after, taskId: 'T1' })).toEqual([
    '- [ ] T1 A\n  - check: `make`\n  - note\n- [ ] T2 B\n- [ ] T3 C\n',
    'T1',
  ]);
});

test('a new task whose id has been used here gets another, and what waits for it follows', () => {
  const after = '- [ ] T1 A\n- [ ] T2 New\n- [ ] T3 Next\n  - after: T2\n';
  expect(merged({ before: '- [ ] T1 A\n', after, highestUsed: 2 })[0]).toBe(
    '- [ ] T1 A\n- [ ] T4 New\n- [ ] T3 Next\n  - after: T4\n',
  );
});

test('an id names the same task only if it did so when the branches parted', () => {
  const planWith = (task) => `- [x] T1 Same\n- ${task}\n`;
  const [before, after, current] = ['[ ] T2 Old', '[x] T2 Old', '[ ] T2 Other'].map(planWith);
  const change = { before, after, current, taskId: 'T2' };
  expect(merged(change)[1]).toBe('T2');
  expect(merged({ ...change, shared: '' })).toEqual([current, 'T3']);
});

test.each([
  ['a new plan', '- [ ] T1 X\n- [ ] T2 Y\n'],
  ['a plan that was renumbered without it', '- [ ] T1 B\n'],
])('a task is not taken for the one with its id in %s', (_, current) => {
  const [before, after] = ['- [ ] T1 A\n- [ ] T2 B\n', '- [x] T1 A\n- [ ] T2 B\n'];
  expect(merged({ before, after, current, taskId: 'T1' })).toEqual([current, 'T3']);
});

test('a retry or an answer comes along, unless the task is held up here for another reason', () => {
  const before = '- [ ] T1 A\n  - blocked: red\n- [ ] T2 B\n  - question: Why?\n';
  const after = '- [ ] T1 A\n- [ ] T2 B\n  - question: Why?\n  - answer: So\n';
  expect(merged({ before, after })[0]).toBe(after);
  const current = before.replace('red', 'on hold').replace('Why', 'How');
  expect(merged({ before, after, current })[0]).toBe(current);
});
