import { expect, test } from 'vitest';
import { parsePlan } from '../../src/plan/parse.ts';
import { findSameTask, identityOf } from '../../src/plan/task-identity.ts';

const tasksOf = (text) => parsePlan(`- [ ] T1 ${text}\n`).tasks;

test.each([
  ['Add a login page', 'Implement the **login** page.', true],
  ['Add a login page', 'Add a login page, with validation of the email', true],
  ['Export the invocies', 'Export invoices', true],
  ['Parse CSV\n  - check: node test/csv.js', 'Read CSV input\n  - check: node test/csv.js', true],
  ['Add a login page', 'Add a signup page', false],
  ['Add a login page', 'Add a logout page', false],
  ['Add a login page', 'Remove the login page', false],
  ['Add a login page\n  - check: npm test', 'Add a help page\n  - check: npm test', false],
  ['Export orders to a CSV file', 'Import orders to a CSV file', false],
  ['Migrate to schema 2', 'Migrate to schema 3', false],
  ['One', 'Two', false],
])('%j and %j are the same task: %s', (before, now, isSame) => {
  const earlier = { ...identityOf(tasksOf(before)[0]), id: 'T1' };
  expect(findSameTask(earlier, tasksOf(now)) !== undefined).toBe(isSame);
});
