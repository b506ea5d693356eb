import { expect, test } from 'vitest';
import { githubRepository } from '../../../src/features/report/pull-request/github.ts';
import { bodyWith } from '../../../src/features/report/pull-request/publish.ts';

test('a new report replaces the last, and leaves what people wrote', () => {
  const first = `Above\r\n${bodyWith('', () => 'old <!-- end of vralphy report --> old')}\nBelow`;
  expect(bodyWith(first, () => 'new')).toBe(`Above\r\n${bodyWith('', () => 'new')}\nBelow`);
  expect(bodyWith('Mine', () => 'new')).toMatch(/^Mine\n\n<!--[^]*new/);
});

test("a body stays within GitHub's limit, whatever the report does", () => {
  expect(bodyWith('x'.repeat(30_000), () => 'y'.repeat(100_000))).toHaveLength(65_536);
  expect(() => bodyWith('x'.repeat(65_000), () => 'y')).toThrow('no room');
});

test.each([
  ['https://me:token@github.com/o/r.git', 'github.com', 'o/r'],
  ['https://git.example.com/o/r.js/', 'git.example.com', 'o/r.js'],
  ['git@github.com:o/r.git', 'github.com', 'o/r'],
  ['ssh://git@github.com/o/r', 'github.com', 'o/r'],
  ['git@github.com-work:o/r.git', undefined, undefined],
  ['/srv/o/r.git', undefined, undefined],
])('the repository behind %s', (url, host, name) => {
  expect(githubRepository(url)).toEqual({ host, name });
});
