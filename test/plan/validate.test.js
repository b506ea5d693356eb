import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plan/parse.ts';
import { planProblems, readyTasks } from '../../src/plan/validate.ts';

const problemsOf = (text) => planProblems(parsePlan(text), (id) => id === 'T50');

test.each([
  ['- [x] T1 A\n- [ ] t01 B', 2, 'T1 is the id of two tasks'],
  ['- [ ] T1 A\n  - after: T7', 2, 'T7, which is no task'],
  ['- [ ] T1 A\n  - [ ] T2 step\n- [ ] T3 B\n  - after: T2', 4, 'a step'],
  ['- [ ] T1 A\n  - after: T2\n## Future work\n- [ ] T2 B', 2, 'set aside'],
  ['- [ ] T1 A\n  - after: T1', 2, 'waits for itself'],
  ['- [ ] T1 A\n  - after: T2\n- [ ] T2 B\n  - after: T1', 4, 'circular'],
  ['- [ ] T1 A\n  - after: Task 2', 2, 'Write ids'],
  ['- [ ] T1 A\n  - after: T2-T502', 2, 'ranges of up to 500'],
  ['- [ ] T1 A\n  - check:', 2, 'names no command'],
  ['- [ ] T1 A\n  - check: mytool verify', 2, 'backticks'],
  ['- [ ] T1 A\n  - check: npm test passes', 2, 'backticks'],
  ['- [ ] T1 A\n  - check: `npm test', 2, 'backticks'],
  ['- [x] T1 A\n```\n- [ ] T2 B', 2, 'code fence is never closed'],
  ['<!-- later\n\n- [ ] T2 B\n', 1, 'comment is never closed'],
  ['<<<<<<< HEAD\n- [ ] A\n=======\n- [ ] B\n>>>>>>> other', 1, 'conflict'],
])('%j', (text, line, words) => {
  expect(problemsOf(text)).toEqual([{ line, message: expect.stringContaining(words) }]);
});

test.each([
  '- [ ] T1 A\n  - after: T50',
  '- [x] T1 A\n  - after: T7\n  - check:\n- [x] T1 B',
  '- [ ] T1 A\n  - Checks:\n    - [ ] it opens',
  '- [ ] T1 A\n```\nunclosed, with no task in it',
  '```\n<<<<<<< HEAD\n- [ ] example\n```',
])('%j has no problem', (text) => expect(problemsOf(text)).toEqual([]));

test('finds a circle through 20,000 tasks', () => {
  const tasks = Array.from({ length: 20_000 }, (_, at) => `- [ ] T${at} A\n  - after: T${(at + 1) % 20_000}\n`);
  expect(problemsOf(tasks.join(''))).toEqual([{ line: 40_000, message: expect.stringContaining('circular') }]);
});

test('a task is ready when all that it waits for is done or pruned', () => {
  const plan = parsePlan(
    '- [x] T1 A\n- [ ] T2 B\n  - blocked: no key\n- [ ] T3 C\n  - after: T2\n- [ ] T4 D\n  - after: T1, T50\n- [ ] T5 E',
  );
  expect(readyTasks(plan).map((task) => task.id)).toEqual(['T4', 'T5']);
});

test('an unfinished task that is too long for a brief is a problem', () => {
  const plan = parsePlan(['x', ' '].map((mark) => `- [${mark}] A\n  - ${'word '.repeat(200_000)}\n`).join(''));
  expect(planProblems(plan, () => true)).toEqual([{ line: 3, message: expect.stringContaining('limit of 1 MB') }]);
});
