// The kinds of syntax node that the scan asks about, across all the grammars.

import { ofType, type SyntaxNode } from '../syntax/node.ts';

export const isFunction = ofType(
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'arrow_function',
  'method_definition',
  'function_definition',
  'method_declaration',
  'constructor_declaration',
  'function_item',
);

export const isString = ofType(
  'string',
  'template_string',
  'string_literal',
  'interpreted_string_literal',
  'raw_string_literal',
);

export const isCall = ofType('call_expression', 'call', 'method_invocation');

/** The name of a function or a class, or of the variable or property that holds it. */
export function nameOf(node: SyntaxNode): string | undefined {
  return (node.field('name') ?? node.parent?.field('name') ?? node.parent?.field('key'))?.text;
}

/** What a call calls, such as `vi.mock`, without layout. */
export function calleeOf(call: SyntaxNode): string {
  const end = (call.field('type_arguments') ?? call.field('arguments'))?.start;
  return call.source.slice(call.start, end).replace(/\s+/g, '');
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.field('arguments')?.named ?? [];
}

/** The content of a string, or the text of any other node. */
export function unquoted(node: SyntaxNode | undefined): string {
  return node?.text.replace(/^(["'`])(.*)\1$/, '$2') ?? '';
}
