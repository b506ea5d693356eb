import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseMemories, withMemory, withoutMemory } from '../../src/run/memory/format.ts';
import { memoryDigest, searchMemories } from '../../src/run/memory/relevance.ts';

const lesson = (n, content, more) => ({
  id: `mem-${n}-abcd`,
  type: 'fix',
  content,
  tags: [],
  created: '2027-01-02',
  ...more,
});

const FILE = `# Memories

My own words.

## Patterns

### mem-1-aaaa
> Routes live in one file.
> Keep it sorted.
<!-- tags: API, routes | created: 2026-05-01 -->

## fixes

### mem-2-bbbb
Typed by hand, with no comment.
`;

test.each([FILE, `\uFEFF${FILE.replaceAll('\n', '\r\n')}`])('a file is read however it was saved', (text) => {
  expect(parseMemories(text)).toEqual([
    {
      id: 'mem-1-aaaa',
      type: 'pattern',
      content: 'Routes live in one file.\nKeep it sorted.',
      tags: ['api', 'routes'],
      created: '2026-05-01',
    },
    { id: 'mem-2-bbbb', type: 'fix', content: 'Typed by hand, with no comment.', tags: [], created: '' },
  ]);
});

test('any lesson comes back as it was added, and deleting it leaves the rest as it was', () => {
  const line = fc.constantFrom('a', '', '## Context', '### mem-1-aaaa', '<!-- tags: x -->', '> b', '=======', '  é');
  fc.assert(
    fc.property(fc.array(line), fc.constantFrom('pattern', 'fix'), (lines, type) => {
      const added = lesson(3, ['first', ...lines, 'last'].join('\n'), { type, tags: ['a b'] });
      const text = withMemory(FILE, added);
      expect(parseMemories(text)).toHaveLength(3);
      expect(parseMemories(text)).toContainEqual(added);
      expect(withoutMemory(text, added.id)).toBe(FILE);
    }),
    { seed: 1 },
  );
});

test('a digest keeps to its size, with the relevant first and the rest counted', () => {
  const many = Array.from({ length: 300 }, (_, n) => lesson(n + 10, `The 説明 of part ${n}`));
  const memories = [lesson(1, 'Round the cents last', { tags: ['refund'] }), ...many];
  const digest = memoryDigest(memories, 'Build the refunds', 400);
  expect(Buffer.byteLength(digest)).toBeLessThanOrEqual(400);
  expect(digest).toMatch(/^- fix: Round the cents last\n- fix: The 説明 of part 299\n.*\n- \d+ more: /s);
  expect(searchMemories(memories, 'CENT refund')).toEqual([memories[0]]);
});
