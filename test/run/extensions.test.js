import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findExtensions } from '../../src/run/briefing/extensions.ts';
import { scratch } from '../support/scratch.js';

const file = (...lines) => `---\n${lines.join('\n')}\n---\nThe body.\n`;
const skillsIn = (root, folder) => findExtensions('skill', { root, folder, nativeFolder: '.codex/skills' });
const pathsOf = ({ found }) => found.map(({ path }) => path);

test("skills are found in each form, and a skill's own material is not one", () => {
  const { found, warnings } = skillsIn(
    scratch({
      '.claude/skills/README.md': '# Ours',
      '.claude/skills/flat.md': file('name: react', 'description: Use when: hooks', 'triggers:', '  - "useState"'),
      '.claude/skills/group/sql/skill.md': file('Description: >', '  Two', '  lines', 'triggers: a, b'),
      '.claude/skills/pdf/SKILL.md': '# No front matter',
      '.claude/skills/pdf/forms.md': file('name: forms'),
      '.claude/skills/pdf/more/notes.md': file('name: notes'),
    }),
  );
  expect(found).toMatchObject([
    { name: 'react', description: 'Use when: hooks', triggers: ['useState'], path: '.claude/skills/flat.md' },
    { name: 'sql', description: 'Two lines', triggers: ['a', 'b'], kind: 'skill', model: null },
    { name: 'pdf', description: '', triggers: [] },
  ]);
  expect(warnings).toEqual([]);
});

test("the engine's own folder comes first, and the first of a name wins", () => {
  const text = file('description: d');
  const result = skillsIn(
    scratch({ '.claude/skills/a.md': text, '.codex/skills/a.md': text, '.agents/skills/b.md': text }),
  );
  expect(pathsOf(result)).toEqual(['.codex/skills/a.md', '.agents/skills/b.md']);
  expect(result.searched.slice(0, 2)).toEqual(['.codex/skills', '.claude/skills']);
});

test('a folder that the user set is the only one searched, and is missed aloud', () => {
  const root = scratch({ '.claude/skills/a.md': file('name: a') });
  const outside = scratch({ 'b.md': file('name: b') });
  expect(pathsOf(skillsIn(root, outside))).toEqual([join(outside, 'b.md')]);
  expect(skillsIn(root, join(root, 'gone'))).toEqual({
    searched: ['gone'],
    found: [],
    warnings: [expect.stringContaining('The skills folder gone does not exist')],
  });
});

test('agents are read from Markdown and from TOML', () => {
  const root = scratch({
    '.claude/agents/team/reviewer.md': file('description: Finds bugs', 'model: sonnet', 'tools: Read, Grep'),
    '.codex/agents/a.toml':
      '\uFEFFname = "auditor"\r\ndescription = "Audits"\r\ndeveloper_instructions = """\r\nBody"""',
    '.codex/agents/broken.toml': 'name = "x"\nmodel = ',
  });
  expect(findExtensions('agent', { root, nativeFolder: '.claude/agents' })).toMatchObject({
    found: [
      { kind: 'agent', name: 'reviewer', description: 'Finds bugs', model: 'sonnet' },
      { name: 'auditor', description: 'Audits', model: null },
    ],
    warnings: [expect.stringContaining('.codex/agents/broken.toml:2: ')],
  });
});

test('links are followed once, and a dead one is named', () => {
  const root = scratch({ 'shared/pdf/SKILL.md': file('name: pdf'), '.claude/skills/.keep': '' });
  symlinkSync('../../shared/pdf', join(root, '.claude/skills/pdf'));
  symlinkSync('.', join(root, '.claude/skills/loop'));
  symlinkSync('nowhere', join(root, '.claude/skills/dead'));
  const result = skillsIn(root);
  expect(pathsOf(result)).toEqual(['.claude/skills/pdf/SKILL.md']);
  expect(result.warnings).toEqual(['Skipped a file: .claude/skills/dead: it is a link to nothing.']);
});

test.each([
  ['bad YAML', file('name: [a')],
  ['a list for a name', file('name: [a]')],
  ['no closing line', '---\nname: a'],
  ['nothing in it', ''],
  ['UTF-16', Buffer.from(file('name: a'), 'utf16le')],
  ['over 5 MB', 'a'.repeat(5_000_001)],
])('a file with %s is one warning, and the others still load', (_, text) => {
  const result = skillsIn(scratch({ '.claude/skills/bad.md': text, '.claude/skills/good.md': file('name: good') }));
  expect(pathsOf(result)).toEqual(['.claude/skills/good.md']);
  expect(result.warnings).toEqual([expect.stringContaining('.claude/skills/bad.md')]);
});

test('control characters in a description do not reach the terminal', () => {
  const { found } = skillsIn(scratch({ '.claude/skills/a.md': file('description: "a\\e[2Jb\\nc"') }));
  expect(found[0].description).toBe('a [2Jb c');
});
