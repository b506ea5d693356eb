import { expect, test } from 'vitest';
import { extensionIndex } from '../../src/run/briefing/extension-index.ts';

function skill(name, more = {}) {
  const path = `.claude/skills/${name}/SKILL.md`;
  return { kind: 'skill', name, description: 'Use this for the work', triggers: [], model: null, path, ...more };
}

const many = Array.from({ length: 500 }, (_, at) => skill(`filler${at}`));

test('none is an empty text, and a few are all listed', () => {
  expect(extensionIndex([], 'anything', 1500)).toBe('');
  expect(extensionIndex([skill('a'), skill('b', { description: '' })], '', 1500)).toBe(
    '- a: Use this for the work (.claude/skills/a/SKILL.md)\n- b (.claude/skills/b/SKILL.md)',
  );
});

test('of many, those that match the task come first and the rest are counted', () => {
  const relevant = [
    skill('sql', { description: 'Writing database migrations', path: '.agents/skills/sql.md' }),
    skill('hooks', { triggers: ['React component'] }),
    skill('ja', { triggers: ['認証'] }),
  ];
  const lines = extensionIndex(
    [...many, ...relevant],
    'Add the react components and a migration for 認証機能',
    1500,
  ).split('\n');
  expect(lines.slice(0, 3).map((line) => /\w+/.exec(line)[0])).toEqual(['hooks', 'ja', 'sql']);
  expect(lines.at(-1)).toBe(`- ${503 - (lines.length - 1)} more in .claude/skills, .agents/skills`);
});

test('many groups are named by the folder that holds them', () => {
  const grouped = many.map((one) => ({ ...one, path: `skills/group-${one.name}/${one.name}/SKILL.md` }));
  expect(extensionIndex(grouped, '', 1500)).toMatch(/ more in skills$/);
});

test.each([0, 10, 100, 1500])('the index keeps within %i characters', (maxChars) => {
  const wordy = skill('wordy', { description: 'word '.repeat(5000) });
  expect(extensionIndex([wordy, ...many], 'word', maxChars).length).toBeLessThanOrEqual(maxChars);
});
