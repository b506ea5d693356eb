// JavaScript and TypeScript. A function keeps its new body behind an early return, so that the types that are inferred
// from it stay the same, and nothing that it uses becomes unused.

import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { blockComment, type Edit, insert, replace } from '../edits.ts';
import { isFunction, itemsIn, unwrapped } from './javascript-items.ts';
import { bodyOf, isIdentifier, type Language, nameOf } from './language.ts';

/** True, though no compiler or bundler can tell. */
const ALWAYS = 'globalThis';

const EMPTY_BY_TYPE: [RegExp, string][] = [
  [/\|/, 'undefined'],
  [/\[\]$|^(?:Readonly)?Array</, '[]'],
  [/^string$/, "''"],
  [/^number$/, '0'],
  [/^bigint$/, '0n'],
  [/^boolean$|^\w+ is /, 'false'],
  [/^(?:Readonly)?Map</, 'new Map()'],
  [/^(?:Readonly)?Set</, 'new Set()'],
  [/^Record<|^\{/, '({})'],
];
const EMPTY_BY_NODE: Record<string, string> = {
  string: "''",
  template_string: "''",
  number: '0',
  true: 'false',
  false: 'false',
  array: '[]',
  object: '({})',
  regex: '/(?!)/',
};

export function javascript({ isTyped }: { isTyped: boolean }): Language {
  const cast = (value: string) => (isTyped ? `(${value}) as never` : value);
  return {
    family: 'js',
    isCompiled: false,
    itemsOf: itemsIn,
    signatureOf: (definition) => ({
      parameters: (definition.field('parameters')?.named ?? definition.fields('parameter')).flatMap(parametersIn),
      result: '',
    }),
    stub(definition) {
      const body = bodyOf(definition);
      if (nameOf(definition) !== 'constructor') return returnFirst(body, cast(emptyResultOf(definition)));
      const superCall = body.named.find(({ text }) => /^super\s*\(/.test(text));
      return [insert(superCall?.end ?? body.start + 1, `; if (${ALWAYS}) return;`)];
    },
    withOldBody(definition, old) {
      const [body, oldBody] = [bodyOf(definition), bodyOf(old)];
      if (nameOf(definition) === 'constructor' || definition.child('*')) return [replace(body, oldBody.text)];
      const call = `(${old.child('async') ? 'async ' : ''}() => ${oldBody.text})()`;
      // The names that the new body declares must not hide those that the old one uses.
      const start = `{ if (${ALWAYS}) return ${cast(call)}; ${body.type === 'statement_block' ? '' : 'return '}`;
      const header = parametersOf(definition).length === parametersOf(old).length ? oldParameters(definition, old) : [];
      return [...header, insert(body.start, start), insert(body.end, ' }')];
    },
    emptied(value) {
      const isLiteral = value.findAll((node) => isIdentifier(node) && node.type !== 'property_identifier').length === 0;
      const empty = isLiteral && value.outermost(isFunction).length === 0 && emptyLike(value);
      return empty ? (isTyped ? `(${empty}) as any` : empty) : null;
    },
    nothing: { statement: ';', value: isTyped ? '({}) as any' : '({})' },
    restored: ({ node }) => `;${node.text};`,
    finish(root) {
      const at = root.child('hash_bang_line')?.end;
      const header = `${isTyped ? '// @ts-nocheck\n' : ''}/* eslint-disable */`;
      return [at === undefined ? insert(0, `${header}\n`) : insert(at, `\n${header}`)];
    },
    inert: blockComment,
  };
}

function parametersOf(definition: SyntaxNode): string[] {
  return (definition.field('parameters')?.named ?? []).flatMap(parametersIn).map(({ name }) => name);
}

/** A default value may be all that has changed. */
function oldParameters(definition: SyntaxNode, old: SyntaxNode): Edit[] {
  const [now, then] = [definition.field('parameters'), old.field('parameters')];
  if (!now || !then) return [];
  const defaults = (list: SyntaxNode) => list.findAll((node) => node.type === '=').length;
  return defaults(now) > 0 && defaults(now) === defaults(then) ? [replace(now, then.text)] : [];
}

/** An object that is taken apart gives one parameter for each name. */
function parametersIn(parameter: SyntaxNode) {
  const isDefault = (node: SyntaxNode) => node.fieldName === 'right' || node.type === 'type_annotation';
  const pattern = parameter.field('pattern') ?? parameter;
  return pattern
    .findAll(
      (node) => ofType('identifier', 'shorthand_property_identifier_pattern')(node) && !isDefault(node),
      isDefault,
    )
    .map(({ text }) => ({ name: text, type: '', isOptional: true }));
}

function returnFirst(body: SyntaxNode, value: string): Edit[] {
  const early = `if (${ALWAYS}) return ${value};`;
  if (body.type === 'statement_block') return [insert(body.start + 1, ` ${early}`)];
  return [insert(body.start, `{ ${early} return `), insert(body.end, ' }')];
}

function emptyResultOf(definition: SyntaxNode): string {
  const declared = definition.field('return_type')?.text.replace(/^:\s*/, '');
  if (declared) {
    const promised = /^Promise<(.*)>$/s.exec(declared)?.[1];
    const empty = EMPTY_BY_TYPE.find(([pattern]) => pattern.test(promised ?? declared))?.[1] ?? 'undefined';
    return declared === 'this' ? 'this' : promised ? `Promise.resolve(${empty})` : empty;
  }
  const body = bodyOf(definition);
  const returns = body.findAll(ofType('return_statement'), isFunction).flatMap(({ named }) => named);
  const last = body.type === 'statement_block' ? returns.at(-1) : body;
  if (last?.type === 'this') return 'this';
  if (last?.type.startsWith('jsx')) return 'null';
  if (last && /^(?:new Promise\b|Promise\.)/.test(last.text)) return 'Promise.resolve()';
  return (last && emptyLike(unwrapped(last))) ?? 'undefined';
}

function emptyLike(value: SyntaxNode): string | undefined {
  const operator = value.field('operator')?.text ?? '';
  if (/^[-*/%]$/.test(operator) || /^Math\.\w+\(/.test(value.text)) return '0';
  if (/^(?:[!=]==?|[<>]=?|!)$/.test(operator)) return 'false';
  if (isFunction(value)) return '(() => {})';
  if (value.type === 'new_expression') return '({})';
  return EMPTY_BY_NODE[value.type];
}
