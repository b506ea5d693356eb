// Finds the code that stands where real code should be.

import { gist } from '../../formats/wording.ts';
import { ofType, type SyntaxNode } from '../syntax/node.ts';
import type { Syntax } from '../syntax/parse.ts';
import { calleeOf, isCall, isFunction, isString, nameOf } from './nodes.ts';

/** A file without any of these has no placeholder, and need not be parsed. */
export const PLACEHOLDER_HINT = /implement|todo|fixme|\bstub\b/i;

const NOT_IMPLEMENTED =
  /\bnot[ _-]?(?:yet |been )?implemented|\bunimplemented\b|\bimplement me\b|\bto be implemented\b/i;
/** Many programs are about to-do items, so the word counts only in an error or a comment, and only as a marker. */
const TODO_MARKER = /^\W*(?:TODO\b|FIXME\b|(?:[tT]odo|[fF]ixme|[sS]tub)(?:\W*$|:)|[iI]mplement (?:this|later))/;
const FOR_SUBCLASSES = /subclass|overrid|\babstract\b|derived class|child class|(?:must|should) (?:be )?implement/i;
const ABSTRACT_CLASS = /^_?(?:Abstract|Base)|(?:Base|Mixin|Interface|Protocol)$/;
/** A statement that does nothing, or returns an empty value. */
const EMPTY_STATEMENT =
  /^(?:pass|\.\.\.|(?:return)?(?:null|nil|None|undefined|true|false|True|False|0(?:\.0)?|""|''|\[\]|\{\}|\(\)|Ok\(\(\)\)|vec!\[\]|\w+::(?:new|default)\(\)|(?:List|Map|Set)\.of\(\)|,)*;?)$/;

const isThrow = ofType('throw_statement', 'raise_statement');
const isClass = ofType('class_definition', 'class_declaration', 'abstract_class_declaration');
const isStatement = ({ type, parent }: SyntaxNode) =>
  /_(?:statement|declaration)$/.test(type) || parent?.type === 'block';

/** One description for each placeholder in a file of the product. */
export function placeholdersIn({ root }: Syntax): string[] {
  const describe = (node: SyntaxNode): string | false => {
    if (isFunction(node)) return isOnlyTodo(node) && `the body of ${nameOf(node) ?? 'a function'} is only a TODO`;
    if (!saysNotImplemented(node) || isAbstract(node)) return false;
    const name = node.closest((outer) => isFunction(outer) && nameOf(outer) !== undefined);
    return `${gist(node.text.replace(/;$/, ''), 80)}${name ? ` in ${nameOf(name)}` : ''}`;
  };
  const skips = (node: SyntaxNode) => isRustTest(node) || saysNotImplemented(node);
  return root.findAll((node) => !isRustTest(node), skips).flatMap((node) => describe(node) || []);
}

/** Whether the node is a statement or a macro that fails or returns with those words. */
function saysNotImplemented(node: SyntaxNode): boolean {
  if (node.type === 'macro_invocation' && /^(?:std::)?(?:todo|unimplemented)!/.test(node.text)) return true;
  if (isThrow(node) && /^(?:raise|throw new) (?:\w+\.)*Not(?:Yet)?Implemented(?:Error|Exception)?\b/.test(node.text))
    return true;
  const isArrowValue =
    node.fieldName === 'body' && node.parent?.type === 'arrow_function' && node.type !== 'statement_block';
  if (!(isStatement(node) || isArrowValue) || node.isComment || isFunction(node)) return false;
  const fails = isThrow(node) || /^(?:panic|bail|Err|reject|abort)!?\(/.test(node.text);
  if (!fails && !isArrowValue && !/^return\b/.test(node.text) && !isWholeBody(node)) return false;
  const isInner = (inner: SyntaxNode) =>
    inner !== node && (isString(inner) || isStatement(inner) || isFunction(inner) || isComparison(inner));
  // "Not Implemented" is also the name of an HTTP status, which a table of those names may return.
  if (/\b50[02]\b/.test(node.text) || /^case 501\b/.test(node.parent?.text ?? '')) return false;
  return node
    .findAll(isString, isInner)
    .some(({ text }) => NOT_IMPLEMENTED.test(text) || (fails && TODO_MARKER.test(text)));
}

function isComparison(node: SyntaxNode): boolean {
  return (
    node.type === 'comparison_operator' ||
    /^[=!]==?$/.test(node.field('operator')?.text ?? '') ||
    (isCall(node) && /\.(?:includes|contains|equals|starts_?with|HasPrefix)$/i.test(calleeOf(node)))
  );
}

function isWholeBody(statement: SyntaxNode): boolean {
  const owner = statement.closest(isFunction);
  const statements = owner ? statementsOf(owner) : [];
  return statements.length === 1 && statements[0] === statement;
}

/** A function's statements, without a Python docstring. */
function statementsOf(owner: SyntaxNode): SyntaxNode[] {
  const body = owner.field('body');
  const all = body?.child('statement_list')?.named ?? (body && /block|body/.test(body.type) ? body.named : []);
  return all.filter((statement) => !isDocstring(statement));
}

function isDocstring({ type, named }: SyntaxNode): boolean {
  return type === 'expression_statement' && named.length === 1 && named[0]?.type === 'string';
}

function isOnlyTodo(owner: SyntaxNode): boolean {
  const body = owner.field('body');
  if (!body || !/block|body/.test(body.type)) return false;
  const statements = statementsOf(owner);
  if (statements.length > 1 || !statements.every(({ code }) => EMPTY_STATEMENT.test(code.replaceAll(' ', ''))))
    return false;
  // Python's grammar puts a comment before the first statement outside the body.
  const remarks = [
    ...owner.children.filter(({ isComment }) => isComment),
    ...body.outermost((node) => node.isComment || isDocstring(node)),
  ];
  return remarks.some(({ text }) => TODO_MARKER.test(text) || NOT_IMPLEMENTED.test(text)) && !isAbstract(body);
}

/** Python and JavaScript often mark a method for subclasses only by having it fail. */
function isAbstract(node: SyntaxNode): boolean {
  const method = node.closest(isFunction);
  const owner = method?.closest(isClass);
  if (!method || !owner) return false;
  const decorators = method.parent?.children.filter(({ type }) => type === 'decorator') ?? [];
  const name = nameOf(owner) ?? '';
  const head = owner.source.slice(owner.start, owner.field('body')?.start);
  const hasSubclass = new RegExp(
    `\\bclass \\w+(?:\\[.*\\])?\\s*(?:\\([^)]*|extends )\\b${name.replaceAll('$', '\\$')}\\b`,
  );
  return (
    decorators.some(({ text }) => /abstract|overload/.test(text)) ||
    /\b(?:ABC|ABCMeta|Protocol|abstract)\b/.test(head) ||
    ABSTRACT_CLASS.test(name) ||
    FOR_SUBCLASSES.test(method.text) ||
    hasSubclass.test(node.source)
  );
}

/** Rust keeps tests beside the code, and their stand-ins may well leave methods out. */
function isRustTest(node: SyntaxNode): boolean {
  if (!/^(?:mod|function|impl)_item$/.test(node.type)) return false;
  const before = node.parent?.named.filter(({ start }) => start < node.start) ?? [];
  const attributes = before.slice(before.findLastIndex(({ type }) => type !== 'attribute_item') + 1);
  return attributes.some(({ text }) => /\btest\b/.test(text) && !text.includes('not(test'));
}
