import { expect, test } from 'vitest';
import { readFrontMatter } from '../../src/formats/front-matter.ts';
import { refusalOf } from '../support/refusal.js';

function read(text) {
  const { data, body } = readFrontMatter(text, 'a.md');
  return { data, body };
}

test.each([
  '---\nname: a\n---\nBody\n',
  '\uFEFF---\r\nname: a\r\n---\r\nBody\r\n',
  '\n\n--- \nname: a\n---\nBody\n',
  '---\nname:\u00A0a\n---\nBody\n',
  '---yaml\nname: a\n---\nBody\n',
])('%j is read as a clean file is', (text) => {
  expect(read(text)).toEqual({ data: { name: 'a' }, body: 'Body\n' });
});

test('a file may have no front matter, or an empty one', () => {
  expect(read('# Title\n---\n')).toEqual({ data: {}, body: '# Title\n---\n' });
  expect(read('---\n---\nBody')).toEqual({ data: {}, body: 'Body' });
});

test.each(['-----\na: b\n---\n', '--- My notes ---\na: b\n---\n', '------js\n{}\n---\n'])(
  '%j only starts with dashes, and has no front matter',
  (text) => expect(read(text)).toEqual({ data: {}, body: text }),
);

test('scalars stay as they were written', () => {
  const { data } = read('---\na: 1:30\nb: 010\nc: 2024-01-02\nd: [1.10, no]\n---');
  expect(data).toEqual({ a: '1:30', b: '010', c: '2024-01-02', d: ['1.10', 'no'] });
});

test.each([
  ["description: Use when: it's late", { description: "Use when: it's late" }],
  ['description: One\n  and two: three', { description: 'One and two: three' }],
  ['description: `npm` tips', { description: '`npm` tips' }],
  ['argument-hint: [file] [line]', { 'argument-hint': '[file] [line]' }],
])('prose that is not quite YAML is taken as text: %j', (line, data) => {
  expect(read(`---\n${line}\ntriggers: [x]\n---\n`).data).toEqual({ ...data, triggers: ['x'] });
});

test.each(['js', 'javascript', 'JS', ' js', '\tjs', 'coffee', 'constructor'])(
  'front matter marked as %j is never run',
  (language) => {
    expect(refusalOf(() => read(`---${language}\n{ a: (globalThis.ran = true) }\n---\n`))).toContain('is not YAML');
    expect(globalThis.ran).toBeUndefined();
  },
);

test.each([
  ['is never closed', '---\nname: a\nBody', 1],
  ['has no keys', '---\njust words\n---', 1],
  ['is not valid YAML', '\n---\ndescription: a: b\nname: a\nname: b\n---', 5],
  ['is not valid YAML', '---\nname: [a\n---', 2],
  ['is not valid YAML', '---\nname: *nowhere\n---', 2],
  ['is over the limit', `---\nname: ${'a'.repeat(32_000)}\n---`, 1],
])('front matter that %s is refused, each time', (problem, text, line) => {
  const said = expect.stringContaining(`a.md:${line}: the front matter ${problem}`);
  expect([refusalOf(() => read(text)), refusalOf(() => read(text))]).toEqual([said, said]);
});
