import { expect, test } from 'vitest';
import { reopen } from '../../src/plan/edit.ts';
import { dependantsOf } from '../../src/plan/order.ts';
import { parsePlan } from '../../src/plan/parse.ts';

const reopened = (text, earlier = '') => reopen(parsePlan(text), { id: 'T1', title: 'One' }, parsePlan(earlier)).text;

test('a task is unticked with its steps, and no other byte changes', () => {
  expect(reopened('* [X] T1 One\r\n  - [x] step\r\n* [x] T2 Two\r\n')).toBe(
    '* [ ] T1 One\r\n  - [ ] step\r\n* [x] T2 Two\r\n',
  );
});

test('a pruned task comes back with its fields, or else by its title', () => {
  const earlier = '- [ ] T1 One\n  - check: `make`\n';
  expect(reopened('- [ ] T2 Two\n', earlier)).toBe(`${earlier}- [ ] T2 Two\n`);
  expect(reopened('- [ ] T2 Two\n')).toBe('- [ ] T1 One\n- [ ] T2 Two\n');
});

test('dependants are found through finished tasks, and for a pruned one', () => {
  const plan = parsePlan('- [x] T2 B\n  - after: T1\n- [ ] T3 C\n  - after: T2\n- [ ] T4 D\n');
  expect(dependantsOf(plan, 'T1').map(({ id }) => id)).toEqual(['T2', 'T3']);
});
