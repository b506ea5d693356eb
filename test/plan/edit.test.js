import { describe, expect, test } from 'vitest';
import { changedWork, diffPlans } from '../../src/plan/diff.ts';
import { addField, addTask, assignIds, highestId, removeTask, tickTask, unblock } from '../../src/plan/edit.ts';
import { parsePlan } from '../../src/plan/parse.ts';

test('ids go to unfinished tasks, above every id in use', () => {
  const plan = parsePlan('\uFEFF- [x] A\r\n- [ ] B\r\n  - [ ] step\n### [ ]C\n## Future work\n- [ ] T7 D');
  expect(highestId(plan)).toBe(7);
  expect(assignIds(plan, 3).text).toBe(plan.text.replace('B', 'T8 B').replace('C', ' T9 C'));
  expect(assignIds(plan, 20).tasks.map((task) => task.id)).toEqual([null, 'T21', 'T22']);
});

test('a tick takes the steps with it, but not the criteria', () => {
  const plan = parsePlan('- [~] T1 A\n  - [ ] step\n  - Done when:\n    - [ ] it works\n- [ ] T2 B\n');
  const ticked = tickTask(plan, 'T1');
  expect(ticked.text).toBe('- [x] T1 A\n  - [x] step\n  - Done when:\n    - [ ] it works\n- [ ] T2 B\n');
  expect(ticked.tasks.map((task) => task.state)).toEqual(['done', 'open']);
});

test('an unknown id is an error for the user', () => {
  expect(() => tickTask(parsePlan(''), 'T4')).toThrow('no task T4');
});

test.each([
  ['- [ ] T1 A', '- [ ] T1 A\n  - blocked: why'],
  ['10. [ ] T1 A\r\n\r\nProse\r\n', '10. [ ] T1 A\r\n    - blocked: why\r\n\r\nProse\r\n'],
  ['- [ ] T1 A\n\t- note\n', '- [ ] T1 A\n\t- note\n\t- blocked: why\n'],
  ['> - [ ] T1 A\n', '> - [ ] T1 A\n>   - blocked: why\n'],
  ['## [ ] T1 A\nWords\n\n---\n## B\n', '## [ ] T1 A\nWords\n- blocked: why\n\n---\n## B\n'],
  ['- [ ] T1 A\n  ```\n  open\n', '- [ ] T1 A\n  - blocked: why\n  ```\n  open\n'],
])('blocks and unblocks %j', (text, blocked) => {
  const plan = addField(parsePlan(text), 'T1', 'blocked', 'why');
  expect(plan.text).toBe(blocked);
  expect(unblock(plan, 'T1').text).toBe(text);
});

test('a reason that reads like "not blocked" still blocks', () => {
  for (const text of ['none', '', '-']) {
    expect(addField(parsePlan('- [ ] T1 A'), 'T1', 'blocked', text).tasks[0].state).toBe('blocked');
  }
});

describe('addTask', () => {
  const task = { id: 'T9', title: 'New' };

  test.each([
    ['', 'last', '- [ ] T9 New\n'],
    ['# Plan\n', 'first', '# Plan\n\n- [ ] T9 New\n'],
    ['- [x] A\n* [ ] B\n', 'first', '- [x] A\n* [ ] T9 New\n* [ ] B\n'],
    ['- [x] A\n  - [ ] B\n## Later\n- [ ] C', 'last', '- [x] A\n  - [ ] B\n- [ ] T9 New\n## Later\n- [ ] C'],
    ['### [ ] A\n- [ ] step\n', 'last', '### [ ] A\n- [ ] step\n\n### [ ] T9 New\n'],
    ['## Future work\n- [ ] A\n', 'last', '## Future work\n- [ ] A\n\n## Tasks\n\n- [ ] T9 New\n'],
  ])('to %j, %s', (text, where, expected) => expect(addTask(parsePlan(text), task, where).text).toBe(expected));

  test.each(['echo `date`', 'cd a\n  make', 'the check'])('keeps the command %j and the other fields', (check) => {
    const full = { ...task, check, after: ['T1'], spec: 'specs/a.md#AC1', notes: ['check: `rm x`'] };
    expect(addTask(parsePlan('1. [ ] T1 A'), full, 'last').tasks[1]).toMatchObject({
      checks: [check],
      after: ['T1'],
      specs: [{ path: 'specs/a.md', criteria: ['AC1'] }],
    });
  });
});

test('a task is removed with its notes and steps, but not with the tasks under it', () => {
  const plan = parsePlan('- [ ] T1 A\n  - note\n  - [ ] step\n- [x] T2 B\n  - [x] step\n  - [ ] T3 C\n');
  expect(removeTask(removeTask(plan, 'T1'), 'T2').text).toBe('- B\n  - step\n  - [ ] T3 C\n');
});

test('a diff names what changed, and every new check', () => {
  const before = parsePlan('- [ ] A\n- [ ] T2 B\n  - check: `b`\n- [ ] T3 C\n');
  const after = parsePlan('- [ ] T2 B\n  - check: `b`, `b2`\n- [ ] T4 A\n- [ ] T5 D\n  - check: `d`\n');
  expect(diffPlans(before, after)).toMatchObject({
    added: [{ id: 'T5' }],
    removed: [{ id: 'T3' }],
    changed: [{ id: 'T2' }],
    newChecks: [
      { id: 'T2', command: 'b2' },
      { id: 'T5', command: 'd' },
    ],
  });
});

test('ticks, notes and reasons do not change the work to be done, but a check does', () => {
  const before = parsePlan('- [ ] T1 A\n- [ ] T2 B\n');
  expect(changedWork(before, parsePlan('- [x] T1 A\n  - note\n* [ ] T2 B\n  - blocked: why\n'))).toBeNull();
  expect(changedWork(before, parsePlan('- [ ] T2 B\n  - check: `b`\n- [ ] T3 C\n'))).toEqual({
    added: [{ id: 'T3', title: 'C' }],
    changed: [{ id: 'T2', title: 'B' }],
    removed: [{ id: 'T1', title: 'A' }],
  });
});
