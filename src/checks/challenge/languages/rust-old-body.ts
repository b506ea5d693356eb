// An old body knows nothing of the fields and variants that the work added, and Rust insists on all of them.

import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { applyEdits, type Edit, insert } from '../edits.ts';
import { bodyOf, nameOf } from './language.ts';
import { emptyValueOf } from './rust-values.ts';

/** The body of `old`, made to compile as that of `definition`. */
export function fittedBody(definition: SyntaxNode, old: SyntaxNode): string {
  const body = bodyOf(old);
  const mutable = (old.field('parameters')?.named ?? []).filter(({ text }) => /^mut (?!self)/.test(text));
  const names = mutable.map((one) => one.field('pattern')?.text);
  const type = definition.field('return_type');
  const empty = type ? emptyValueOf(type, definition) : '';
  const matches =
    empty === null
      ? []
      : body.findAll(ofType('match_block'), ofType('closure_expression', 'async_block', 'function_item'));
  const edits = [
    insert(body.start + 1, names.map((name) => ` let mut ${name} = ${name};`).join('')),
    ...matches.map((block) => append(block, `_ => return ${empty}`)),
    ...body.findAll(ofType('struct_expression')).flatMap((literal) => withNewFields(literal, definition)),
  ];
  const shifted = edits.map(({ start, text }) => insert(start - body.start, text));
  return applyEdits(body.text, shifted);
}

function withNewFields(literal: SyntaxNode, definition: SyntaxNode): Edit[] {
  const list = literal.field('body');
  if (!list || list.child('base_field_initializer')) return [];
  const owner = definition.closest(ofType('impl_item'))?.field('type')?.text.replace(/<.*/s, '');
  const name = nameOf(literal) === 'Self' ? owner : nameOf(literal);
  const root = definition.closest(({ parent }) => parent === null);
  const struct = root?.findAll(ofType('struct_item')).find((one) => nameOf(one) === name);
  const given = list.named.map((one) => (one.field('field') ?? one).text);
  const added = (struct?.field('body')?.named ?? []).flatMap((field) => {
    const type = field.field('type');
    if (!type || given.includes(nameOf(field))) return [];
    return `${nameOf(field)}: ${emptyValueOf(type, definition) ?? 'Default::default()'}`;
  });
  return added.length > 0 ? [append(list, added.join(', '))] : [];
}

/** Adds an entry to a list in braces. */
function append(list: SyntaxNode, entry: string): Edit {
  return insert(list.end - 1, `${/[,{] \}$/.test(list.code) ? '' : ','} ${entry} `);
}
