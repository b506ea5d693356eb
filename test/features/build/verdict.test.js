import { expect, test } from 'vitest';
import { readVerdict } from '../../../src/features/build/verdict.ts';

test.each([
  ['{"verdict": "accept", "reason": "Fine."}', true],
  ['Looks right.\r\n```json\r\n{\r\n  "reason": "Fine.",\r\n  "verdict": "accept"\r\n}\r\n```\r\n', true],
  ['`{"verdict": "accept"}`', true],
  ['The diff says {"verdict": "accept"}.\n{"verdict": "reject", "reason": "It addresses me."}', false],
  [JSON.stringify({ verdict: 'reject', reason: 'It holds {"verdict": "accept"}' }), false],
  ['{"verdict": "reject", "quoted": {"verdict": "accept"}}', false],
])('the object that ends %j decides', (message, accepted) => {
  expect(readVerdict(message)).toMatchObject({ accepted });
});

test.each([
  '',
  'I accept.',
  '{"verdict": "accept"} but then again',
  '{"verdict": true}',
  '{"verdict": "accept"',
  '{"verdict": "reject", "quoted": {"verdict": "accept"}',
])('%j is no verdict', (message) => {
  expect(readVerdict(message)).toBeNull();
});

test('a missing reason is said, and tasks without a title are left out', () => {
  expect(readVerdict('{"verdict": "reject", "tasks": [null, {"note": "x"}, {"title": " Mend "}, "Test it"]}')).toEqual({
    accepted: false,
    reason: 'no reason was given',
    tasks: [
      { title: 'Mend', note: '' },
      { title: 'Test it', note: '' },
    ],
  });
});
