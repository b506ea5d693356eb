import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { functionItem, type Item, identifiersIn, nameOf, plainItem } from './language.ts';

export const isFunction = ofType(
  'function_declaration',
  'generator_function_declaration',
  'function_expression',
  'generator_function',
  'arrow_function',
  'method_definition',
);
const isClass = ofType('class_declaration', 'abstract_class_declaration', 'class');
const isWrapper = ofType('parenthesized_expression', 'as_expression', 'satisfies_expression');
const isType = ofType('interface_declaration', 'type_alias_declaration', 'enum_declaration');
const EXPORTS = /^(?:module\.)?exports\b/;

export function itemsIn(block: SyntaxNode): Item[] {
  return block.named.flatMap((node) => itemsOf(node, node));
}

export function unwrapped(node: SyntaxNode): SyntaxNode {
  return isWrapper(node) && node.named[0] ? unwrapped(node.named[0]) : node;
}

/** `whole` includes the `export` in front of `node`. */
function itemsOf(node: SyntaxNode, whole: SyntaxNode): Item[] {
  if (isFunction(node)) return [functionItem(nameOf(node), whole, node, memberKey(node))];
  if (isClass(node) || node.type === 'internal_module') return [container(nameOf(node), whole, node)];
  if (isType(node)) return [{ kind: 'declared', key: `type ${nameOf(node)}`, name: nameOf(node), node: whole }];
  switch (node.type) {
    case 'import_statement':
      return [importItem(node)];
    case 'export_statement': {
      const [declaration, value] = [node.field('declaration'), node.field('value')];
      if (declaration) return itemsOf(declaration, whole);
      return [value ? assigned('default', whole, value) : plainItem('other', node)];
    }
    case 'lexical_declaration':
    case 'variable_declaration':
      return node.named.map((one) => {
        const value = one.field('value');
        if (value?.text.startsWith('require(')) return requireItem(one, whole);
        const name = nameOf(one);
        return value ? assigned(name, whole, value) : { kind: 'declared', key: name, name, node: whole };
      });
    case 'field_definition':
    case 'public_field_definition': {
      const [name, value] = [(node.field('name') ?? node.field('property'))?.text ?? '', node.field('value')];
      return [value ? assigned(name, whole, value) : { kind: 'declared', key: name, name, node: whole }];
    }
    case 'expression_statement':
      return node.named[0]?.type === 'internal_module' ? itemsOf(node.named[0], whole) : [statementItem(node)];
    default:
      return [
        /^(?:if|for|for_in|while|do|try|switch)_statement$/.test(node.type)
          ? statementItem(node)
          : plainItem('other', node),
      ];
  }
}

function statementItem(node: SyntaxNode): Item {
  const expression = unwrapped(node.named[0] ?? node);
  const [left, right] = [expression.field('left'), expression.field('right')];
  if (expression.type === 'assignment_expression' && left && right)
    if (EXPORTS.test(left.text) || /\.prototype\b/.test(left.text) || isFunction(unwrapped(right)))
      return assigned(left.text, node, right);
  if (expression.type === 'string') return plainItem('other', node);
  if (!identifiersIn(node).includes('exports')) return plainItem('script', node);
  // A library may be wrapped in a function that is called at once. Its exports have to stay, or nothing could load it.
  const wrapper = node.outermost(isFunction).toSorted((a, b) => b.text.length - a.text.length)[0];
  const isCalledAtOnce = expression.type !== 'call_expression' || isFunction(unwrapped(expression.named[0] ?? node));
  if (wrapper && isCalledAtOnce && node.type === 'expression_statement') return container('', node, wrapper);
  return { kind: 'container', key: 'exports', name: '', node, members: functionsIn(node), opensAt: node.start };
}

function assigned(target: string, node: SyntaxNode, assignedValue: SyntaxNode): Item {
  const value = unwrapped(assignedValue);
  const name = target.split('.').at(-1) ?? target;
  if (isFunction(value)) return functionItem(name, node, value, target);
  if (isClass(value)) return { ...container(name, node, value), key: target };
  const members = functionsIn(value);
  // What a module exports has to stay, or a test would fail for a missing name.
  const listsExports = /^(?:default|module\.exports)$/.test(target) && value.outermost(isListed).length > 0;
  if (listsExports) return { kind: 'container', key: target, name: '', node, members, opensAt: node.start };
  return { kind: 'value', key: target, name, node, value, members };
}

function isListed(node: SyntaxNode): boolean {
  const isName = node.type === 'identifier' && (node.fieldName === 'value' || node.fieldName === 'right');
  return isName || node.type === 'shorthand_property_identifier' || isFunction(node);
}

/** The functions and classes inside an expression, each named for the properties that lead to it. */
function functionsIn(value: SyntaxNode): Item[] {
  return value
    .outermost((node) => isFunction(node) || isClass(node))
    .map((node) => {
      const path = [nameOf(node)];
      for (let above = node.parent; above && above !== value; above = above.parent)
        if (above.type === 'pair') path.unshift(above.field('key')?.text ?? '');
      const names = path.filter(Boolean);
      const item = isClass(node) ? container('', node, node) : functionItem('', node);
      return { ...item, key: names.join('.'), name: names.at(-1) ?? '', isPart: true };
    });
}

function container(name: string, node: SyntaxNode, definition: SyntaxNode): Item {
  const body = definition.field('body') ?? definition;
  return { kind: 'container', key: name, name, node, members: itemsIn(body), opensAt: body.start + 1 };
}

/** A getter and a setter share their name, and so may a static method and another. */
function memberKey(node: SyntaxNode): string {
  return [...['static', 'get', 'set'].filter((word) => node.child(word)), nameOf(node)].join(' ');
}

function importItem(node: SyntaxNode): Item {
  const clause = node.child('import_clause');
  if (!clause) return plainItem(node.field('source') ? 'script' : 'other', node);
  const forms = new Map(
    clause.outermost(ofType('import_specifier', 'namespace_import', 'identifier')).map((one) => {
      const form = one.type === 'import_specifier' ? `{ ${one.text} }` : one.text;
      return [identifiersIn(one).at(-1) ?? '', form];
    }),
  );
  const [start, end] = [node.source.slice(node.start, clause.start), node.source.slice(clause.end, node.end)];
  const only = (names: readonly string[]) => names.map((name) => start + forms.get(name) + end).join('\n');
  return { kind: 'import', key: node.code, name: '', node, names: [...forms.keys()], only };
}

function requireItem(declarator: SyntaxNode, node: SyntaxNode): Item {
  const pattern = declarator.field('name') ?? declarator;
  const isList = pattern.type === 'object_pattern';
  const forms = new Map(
    (isList ? pattern.named : [pattern]).map((one) => [
      identifiersIn(one).at(-1) ?? '',
      isList ? `{ ${one.text} }` : one.text,
    ]),
  );
  const only = (names: readonly string[]) =>
    names.map((name) => `const ${forms.get(name)} = ${declarator.field('value')?.text};`).join('\n');
  return { kind: 'import', key: declarator.code, name: '', node, names: [...forms.keys()], only };
}
