import { expect, test } from 'vitest';
import { commitSubject } from '../../../src/features/build/subject.ts';

test.each([
  ['Done.\r\nfeat(auth)!: lock accounts\r\n', 'feat(auth)!: lock accounts'],
  ['fix: a first thought\n\n**Commit message:** `fix: the last`', 'fix: the last'],
  ['- **docs: explain `after`**', 'docs: explain `after`'],
  ['fix: quote `name`', 'fix: quote `name`'],
  ['fix: no \u001b\0controls', 'fix: no controls'],
  ['Note: this is prose', 'The title'],
])('%j gives %j', (message, subject) => {
  expect(commitSubject(message, 'The title')).toBe(subject);
});

test('huge lines give a short subject', () => {
  expect(commitSubject(`feat: ${'x'.repeat(1e6)}\n${'*'.repeat(1e6)} end`, 'The title')).toHaveLength(100);
});
