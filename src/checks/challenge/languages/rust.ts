// Rust. A function keeps its new body in a branch that is never taken. Whatever it uses is then still used, in this file
// and in others, so a crate with `#![deny(warnings)]` compiles.

import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { blockComment, type Edit, insert, replace } from '../edits.ts';
import { bodyOf, functionItem, type Item, identifiersIn, type Language, nameOf, plainItem } from './language.ts';
import { fittedBody } from './rust-old-body.ts';
import { emptyValueOf } from './rust-values.ts';

const ALLOW = '#[allow(warnings, unused)] ';
const TEST_ATTRIBUTE = /^#\[\s*(?:cfg\((?:all\()?test\b|(?:\w+::)*(?:test|rstest|test_case|bench)\b)/;

export const rust: Language = {
  family: 'rust',
  isCompiled: true,
  itemsOf: itemsIn,
  signatureOf: (definition) => ({
    parameters: (definition.field('parameters')?.named ?? []).map((one) => ({
      name: one.field('pattern')?.text ?? 'self',
      type: one.field('type')?.code ?? one.code.replace(/^mut /, ''),
      isOptional: false,
    })),
    result: definition.field('return_type')?.code ?? '',
  }),
  stub(definition) {
    const type = definition.field('return_type');
    // Two branches cannot give one `impl Iterator` two types, so the body goes.
    if (type && /^impl (?:\w+::)*Iterator\b/.test(type.text))
      return [insert(definition.start, ALLOW), replace(bodyOf(definition), '{ core::iter::empty() }')];
    const empty = type ? emptyValueOf(type, definition) : '';
    return empty === null ? null : branch(definition, `{ ${empty} }`);
  },
  withOldBody(definition, old) {
    const isOpaque = /\bimpl\b/.test(definition.field('return_type')?.text ?? '');
    const body = fittedBody(definition, old);
    return isOpaque ? [insert(definition.start, ALLOW), replace(bodyOf(definition), body)] : branch(definition, body);
  },
  emptied(value) {
    const type = value.parent?.field('type');
    return type && identifiersIn(value).length === 0 ? emptyValueOf(type, value) : null;
  },
  nothing: { statement: '', value: '' },
  restored: ({ node }) => `${ALLOW}${[...attributesOf(node), node].map(({ text }) => text).join('\n')}`,
  finish: () => [],
  inert: blockComment,
};

/** The attributes in front of an item. */
export function attributesOf(node: SyntaxNode): SyntaxNode[] {
  const before = node.parent?.named.filter(({ start }) => start < node.start) ?? [];
  return before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
}

/** Whether an item is compiled only for tests. */
export function isInlineTest(node: SyntaxNode): boolean {
  return node.type.endsWith('_item') && node.type !== 'attribute_item'
    ? attributesOf(node).some(({ text }) => TEST_ATTRIBUTE.test(text))
    : false;
}

function branch(definition: SyntaxNode, taken: string): Edit[] {
  const body = bodyOf(definition);
  return [insert(definition.start, ALLOW), insert(body.start, `{ if true ${taken} else `), insert(body.end, ' }')];
}

function itemsIn(block: SyntaxNode): Item[] {
  return block.named.filter((node) => node.type !== 'attribute_item' && !isInlineTest(node)).map(itemOf);
}

function itemOf(node: SyntaxNode): Item {
  const [name, body, value] = [nameOf(node), node.field('body'), node.field('value')];
  if (node.type === 'function_item') return functionItem(name, node);
  if (node.type === 'use_declaration') return importItem(node);
  if (value) return { kind: 'value', key: name, name, node, value, members: [] };
  if (body && /^(?:impl|mod|trait)_item$/.test(node.type)) {
    const target = [node.field('trait')?.code, node.field('type')?.code].join(' ');
    return { kind: 'container', key: name + target, name, node, members: itemsIn(body), opensAt: body.start + 1 };
  }
  return name ? { kind: 'declared', key: name, name, node } : plainItem('other', node);
}

function importItem(node: SyntaxNode): Item {
  const paths = new Map(pathsIn(node.field('argument'), '').map((path) => [boundBy(path), path]));
  const start = [...attributesOf(node), node.child('visibility_modifier')].map((one) => one?.text ?? '').join(' ');
  const only = (names: readonly string[]) => names.map((name) => `${ALLOW}${start} use ${paths.get(name)};`).join('\n');
  return { kind: 'import', key: node.code, name: '', node, names: [...paths.keys()], only };
}

function pathsIn(node: SyntaxNode | undefined, prefix: string): string[] {
  if (node?.type === 'scoped_use_list') return pathsIn(node.field('list'), `${prefix}${node.field('path')?.text}::`);
  if (node && ofType('use_list')(node)) return node.named.flatMap((one) => pathsIn(one, prefix));
  return node ? [(prefix + node.text).replace(/::self\b/, '')] : [];
}

function boundBy(path: string): string {
  return /[A-Za-z]\w*$/.exec(path)?.[0] ?? path;
}
