import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UserError } from '../../src/errors.ts';
import { compileTemplate } from '../../src/formats/template.ts';
import { refusalOf } from '../support/refusal.js';

const compile = (text) => compileTemplate(text, 'build.md', ['task', 'guide', 'log']);

test('values go in as they are', () => {
  const task = 'a && <b> "{{guide}}" `$&`';
  expect(compile('{{task}}{{ guide }}{{{log}}}')({ task, guide: '1', log: '2' })).toBe(`${task}12`);
  expect(compile('{{log}}')({ log: 'mine' })).toBe('mine');
});

test('conditions, comments and escapes work, whatever the line ends', () => {
  const text = '{{! note }}\n{{#if task}}\nA\n{{else if guide}}\nB\n{{/if}}\n{{#unless log}}$\\{{ x }}{{/unless}}\n';
  for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    expect(compile(saved)({ task: '', guide: 'g' })).toBe('B\n${{ x }}\n');
  }
});

test.each([
  ['{{taks}}', 'unknown variable "taks". Did you mean {{task}}?'],
  ['{{#if task}}{{else}}{{Guide}}{{/if}}', 'Did you mean {{guide}}?'],
  ['{{#if nothing}}{{/if}}', 'The variables are: task, guide, log.'],
  ['${{ secrets.TOKEN }}', 'unknown variable "secrets.TOKEN"'],
  ['{{task.length}}', 'unknown variable'],
  ['{{upper task}}', 'unknown helper "upper"'],
  ['{{#each task}}{{/each}}', 'unknown helper "each"'],
  ['{{#if (eq task 1)}}{{/if}}', 'unknown variable'],
  ['{{#if}}{{/if}}', 'takes one variable'],
  ['{{> header}}', 'partials'],
  ['style={{color:"red"}}', 'malformed'],
  ['{{task', 'malformed'],
  ['{{/if}}', 'malformed'],
  ['{{#if task}}{{/unless}}', 'closed under another name'],
  ['{{#if task}}', 'ends inside a block'],
  [`${'{{#if task}}'.repeat(60)}${'{{/if}}'.repeat(60)}`, 'nest over'],
])('mistake %# is found before any rendering', (line, said) => {
  const refusal = refusalOf(() => compile(`# Build\r\n\r\n${line}`));
  expect(refusal).toMatch(/^build\.md:3: .* For a literal \{\{, write \\\{\{\.$/);
  expect(refusal).toContain(said);
});

test('a long template works, up to the limits on tags and blocks', () => {
  const long = 'Some advice.\n'.repeat(69_000);
  expect(compile(`${long}{{task}}`)({ task: 'T1' })).toHaveLength(long.length + 2);
  expect(refusalOf(() => compile('{{task}}'.repeat(20_001)))).toContain('limit of 20,000 tags');
  expect(refusalOf(() => compile('{{#if task}}'.repeat(1001)))).toContain('limit of 1,000 blocks');
});

test('whatever compiles also renders', () => {
  const tags = ['{{', '}}', '{{task}}', '{{#if task}}', '{{^if task}}', '{{/if}}', '{{else}}', '{{#if log as |task|}}'];
  const piece = fc.constantFrom(...tags, 'task', '[task]', 'this', '~', '&', '\\', '!', '"', ' ', '\n', '.');
  const rendersOrIsRefused = (pieces) => {
    try {
      return typeof compile(pieces.join(''))({ task: 't', log: 'l' }) === 'string';
    } catch (error) {
      return error instanceof UserError;
    }
  };
  expect(
    fc.check(fc.property(fc.array(piece), rendersOrIsRefused), { seed: 1, numRuns: 1000 }).counterexample,
  ).toBeNull();
});
