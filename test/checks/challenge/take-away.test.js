import { describe, expect, test } from 'vitest';
import { takeAway, withoutInlineTests } from '../../../src/checks/challenge/take-away.ts';

const diff = (path, before, after) => ({
  path,
  status: before === '' ? 'added' : after === '' ? 'deleted' : 'modified',
  before,
  after,
});

/** The module's exports, once the work is taken away. */
async function without(before, after) {
  const { files } = await takeAway([diff('a.js', before, after)]);
  return import(`data:text/javascript,${encodeURIComponent(files.get('a.js'))}`);
}

describe('JavaScript', () => {
  test('a new function of any form returns an empty value', async () => {
    const m = await without(
      '',
      `export function sum(a, b) { return a * b; }
      export const greet = (name) => \`hi \${name}\`;
      export async function load() { return [1]; }
      export function* count() { yield 1; }
      export const api = { list() { return [1]; }, nested: { one: () => 1 } };
      class Base { constructor() { this.base = true; } }
      export class Cart extends Base { constructor() { super(); this.size = 3; } get total() { return 5; } static of = () => 7; }
      export default function () { throw new Error('no'); }`,
    );
    expect([m.sum(2, 3), m.greet('a'), await m.load(), [...m.count()], m.default()]).toEqual([
      0,
      '',
      [],
      [],
      undefined,
    ]);
    expect([m.api.list(), m.api.nested.one(), new m.Cart().total, m.Cart.of()]).toEqual([[], 0, 0, 0]);
    expect({ ...new m.Cart() }).toEqual({});
  });

  test('a changed function gets its old body, with the imports and helpers that it used', async () => {
    const m = await without(
      `import { basename } from 'node:path';
      const mark = (text) => text + '!';
      export function name(path) { return mark(basename(path)); }`,
      `import { dirname } from 'node:path';
      export function name(path, suffix = '?') { const mark = suffix; return dirname(path) + mark; }`,
    );
    expect(m.name('a/b')).toBe('b!');
  });

  test('changed constants, tables and default values go back, and new tables are empty', async () => {
    const m = await without(
      'export const RATE = 1; export const NAMES = { a: 1 }; export const twice = (n = 1) => n * 2;',
      `export const RATE = 2; export const NAMES = { a: 1, b: 2 }; export const twice = (n = 5) => n * 2;
      export const SIZES = { small: { width: 1 } }; export const WIDTH = SIZES.small.width;`,
    );
    expect([m.RATE, m.NAMES, m.twice(), m.SIZES]).toEqual([1, { a: 1 }, 2, {}]);
  });

  test('new statements at the top of a file do not run, and removed ones do', async () => {
    const m = await without("export const ran = [];\nran.push('old')", "export const ran = [];\nran.push('new')");
    expect(m.ran).toEqual(['old']);
  });

  test('a body that only threw "not implemented" is not brought back', async () => {
    const m = await without(
      "export function one() { throw new Error('Not implemented'); }",
      'export function one() { return 1; }',
    );
    expect(m.one()).toBe(0);
  });

  test('a function that only moved or was renamed is left alone', async () => {
    const body = '(list) { return list.reduce((sum, one) => sum + one, 0); }';
    const { files } = await takeAway([
      diff('a.js', `export function total${body}`, ''),
      diff('b.js', '', `export function sum${body}`),
    ]);
    expect([...files.keys()]).toEqual(['a.js']);
  });
});

test('tests and manifests stay, and other files are put back or removed', async () => {
  const { files } = await takeAway([
    diff('test/a.test.js', '', 'function helper() { return 1; }'),
    diff('test/fixtures/a.txt', '', 'a'),
    diff('package.json', '{}', '{"type":"module"}'),
    diff('index.html', '', '<p>'),
    diff('README.md', 'old', 'new'),
    diff('lib/a.rb', 'def a = 1', 'def a = 2'),
    diff('gone.css', 'p {}', ''),
  ]);
  expect(Object.fromEntries(files)).toEqual({
    'index.html': null,
    'README.md': 'old',
    'lib/a.rb': 'def a = 1',
    'gone.css': 'p {}',
  });
});

test("Rust's inline tests can be left out", async () => {
  const text =
    'fn a() {}\n#[cfg(test)]\nmod tests { #[test] fn b() {} }\n#[test]\n#[should_panic]\nfn c() {}\nfn d() {}';
  expect(await withoutInlineTests('src/lib.rs', text)).toBe('fn a() {}\n\n\nfn d() {}');
  expect(await withoutInlineTests('a.js', text)).toBe(text);
});
