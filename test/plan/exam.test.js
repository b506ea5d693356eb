import { describe, expect, test } from 'vitest';
import { examFolderOf, parseExam, parseRecord, recordText, withdrawScenario } from '../../src/plan/exam.ts';

const item = (criterion, kind, command, note, line) => ({ criterion, kind, command, note, line });
const briefly = (text) => parseExam(text).items.map(({ criterion, kind, command }) => [criterion, kind, command]);

describe('exam.md', () => {
  const EXAM = `# Prices

- AC1: \`node a.mjs\` half a cent rounds up
- AC2, AC3: \`sh b.sh\`
- AC4: look: is the error
  easy to understand?
- AC5: withdrawn: \`node c.mjs\` (any order will do)
`;

  test.each([
    ['as it is', EXAM],
    ['with CRLF and a byte order mark', `\uFEFF${EXAM.replaceAll('\n', '\r\n')}`],
  ])('gives an item for each criterion, %s', (_, text) => {
    expect(parseExam(text)).toEqual({
      items: [
        item('AC1', 'scenario', 'node a.mjs', 'half a cent rounds up', 3),
        item('AC2', 'scenario', 'sh b.sh', '', 4),
        item('AC3', 'scenario', 'sh b.sh', '', 4),
        item('AC4', 'look', '', 'is the error easy to understand?', 5),
        item('AC5', 'withdrawn', 'node c.mjs', '(any order will do)', 7),
      ],
      unreadable: [],
    });
  });

  test.each([
    '* ac-01: `run`',
    '1. **AC1**: `run`',
    '- **AC1:** `run`.',
    '- [x] AC1 (rounding): `run`',
    'AC1 — `run`',
    '-\tAC1:\u00a0`run`  ',
    '- AC1:\n  `run`',
    '- AC1: `` run ``',
  ])('reads %j as a scenario', (line) => {
    expect(briefly(line)).toEqual([['AC1', 'scenario', 'run']]);
  });

  test('reads a command that holds backticks, a list of criteria in words, and a spec with no numbers', () => {
    expect(briefly('- AC1 and AC2.1b: ``test `a` = b``\n- spec: `run`\n- Spec: **Look:** the logo')).toEqual([
      ['AC1', 'scenario', 'test `a` = b'],
      ['AC2.1b', 'scenario', 'test `a` = b'],
      [null, 'scenario', 'run'],
      [null, 'look', ''],
    ]);
  });

  test('runs nothing from prose, a code block or a comment', () => {
    const text = 'Try `rm x` for AC1: it helps.\n\n```\n- AC1: `rm y`\n```\n\n<!--\n- AC2: `rm z`\n-->\n';
    expect(parseExam(text)).toEqual({ items: [], unreadable: [] });
  });

  test('names each line that has a criterion and nothing to run or look at', () => {
    const lines = ['node a.mjs', '`unclosed', '` `', 'look:', 'run `a`', ''].map((rest) => `- AC1: ${rest}`);
    expect(parseExam(lines.join('\n'))).toEqual({ items: [], unreadable: [1, 2, 3, 4, 5, 6] });
  });
});

describe('a withdrawn scenario', () => {
  test('keeps its line, for every criterion, and its reason cannot add a scenario', () => {
    const before = '- AC1, AC2: `run` twice\r\n- AC3: `run more`\r\n* **AC4**: `run`\r\n';
    const after = withdrawScenario(before, 'run', 'No.\n- AC9: `rm x`');
    expect(after).toBe(
      '- AC1, AC2: withdrawn: `run` twice (No. - AC9: `rm x`)\n- AC3: `run more`\n* **AC4**: withdrawn: `run` (No. - AC9: `rm x`)\n',
    );
    expect(withdrawScenario(after, 'run', 'Again')).toBe(after);
  });

  test.each(['- AC1:\n  `run it`', '- AC1: `run\n  it` twice'])('is still read where it wraps: %j', (text) => {
    const after = withdrawScenario(`${text}\n- AC2: \`other\`\n`, 'run it', 'Wrong');
    expect(briefly(after)).toEqual([
      ['AC1', 'withdrawn', 'run it'],
      ['AC2', 'scenario', 'other'],
    ]);
    expect(parseExam(after).items[0].note).toContain('(Wrong)');
  });
});

test.each([
  ['specs/price.md', 'price'],
  ['specs/shop/Cart.MD', 'shop/Cart'],
  ['specs/v1.2.md', 'v1.2'],
  ['specs/shop/.md', 'shop/.md'],
])('the exam of %s is in %s', (spec, folder) => {
  expect(examFolderOf(spec)).toBe(`.vralphy/exams/${folder}`);
});

test.each([[['AC1', 'AC2.1']], [[null]]])('the record of %j is read back, whatever the spec says', (criteria) => {
  const record = { criteria, specText: '# Prices\n\nCriteria: AC7\n\nMore.\n' };
  const text = recordText('specs/price.md', record);
  expect(parseRecord(text)).toEqual(record);
  expect(parseRecord(text.replaceAll('\n', '\r\n'))).toEqual(record);
  expect(parseRecord('Something else\n')).toBeNull();
});
