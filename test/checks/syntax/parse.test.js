import { expect, test } from 'vitest';
import { ofType } from '../../../src/checks/syntax/node.ts';
import { parse } from '../../../src/checks/syntax/parse.ts';

test.each([
  ['a.mjs', 'function_declaration', '/* é😀 */ function add(a) { return <b>{a}</b>; }'],
  ['a.ts', 'function_declaration', 'function add<T>(a: T): T { return <T>a; }'],
  ['a.tsx', 'function_declaration', 'function add(a: string) { return <b>{a}</b>; }'],
  ['a.py', 'function_definition', '# é😀\r\ndef add(a):\r\n    return a\r\n'],
  ['a.go', 'function_declaration', 'package a\nfunc add(a int) int { return a }\n'],
  ['a.rs', 'function_item', 'fn add(a: u8) -> u8 { a }'],
  ['A.java', 'method_declaration', 'class A { int add(int a) { return a; } }'],
])('finds the function in %s', async (path, type, text) => {
  const { root, hasErrors } = await parse(path, text);
  expect(hasErrors).toBe(false);
  expect(root.findAll(ofType(type)).map((node) => node.field('name').text)).toEqual(['add']);
});

test('says when it cannot read a file', async () => {
  expect(await parse('a.rb', 'def a; end')).toBeNull();
  expect((await parse('a.js', 'function (')).hasErrors).toBe(true);
});

test('compares code without its comments and layout, but with the spaces in its strings', async () => {
  const code = async (text) => (await parse('a.js', text)).root.code;
  expect(await code("f( 1,/* one */'a b')")).toBe(await code('f(1, "a b")'));
  expect(await code('f(1, "a  b")')).not.toBe(await code('f(1, "a b")'));
});
