import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { blockComment, replace } from '../edits.ts';
import {
  bodyOf,
  functionItem,
  type Item,
  identifiersIn,
  type Language,
  nameOf,
  plainItem,
  wholeImport,
} from './language.ts';

const isType = ofType('class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration');

const EMPTY_VALUES: [RegExp, string][] = [
  [/\[\]$/, 'null'],
  [/^(?:byte|short|int|char|Byte|Short|Integer|Character)$/, '0'],
  [/^[Ll]ong$/, '0L'],
  [/^[Ff]loat$/, '0f'],
  [/^[Dd]ouble$/, '0d'],
  [/^[Bb]oolean$/, 'false'],
  [/^String$/, '""'],
  [/^(?:java\.util\.)?(?:List|Collection|Iterable)\b/, 'new java.util.ArrayList<>()'],
  [/^(?:java\.util\.)?Set\b/, 'new java.util.HashSet<>()'],
  [/^(?:java\.util\.)?Map\b(?!\.)/, 'new java.util.HashMap<>()'],
  [/^(?:java\.util\.)?Optional\b/, 'java.util.Optional.empty()'],
];

export const java: Language = {
  family: 'java',
  isCompiled: true,
  itemsOf: itemsIn,
  signatureOf: (definition) => ({ parameters: parametersOf(definition), result: definition.field('type')?.code ?? '' }),
  stub(definition) {
    const [body, type] = [bodyOf(definition), definition.field('type')];
    const first = body.child('explicit_constructor_invocation')?.text ?? '';
    // A record's own constructor has to assign every field.
    if (
      definition.type === 'constructor_declaration' &&
      !first &&
      definition.closest(isType)?.type === 'record_declaration'
    )
      return null;
    if (!type || type.text === 'void') return [replace(body, `{ ${first} }`)];
    const isChained = body.named.at(-1)?.code === 'return this ;';
    return [replace(body, `{ return ${isChained ? 'this' : emptyOf(type.text)}; }`)];
  },
  withOldBody(definition, old) {
    // The old body may throw what the new signature no longer declares.
    const thrown = definition.child('throws') ? '' : (old.child('throws')?.text ?? '');
    return [replace(bodyOf(definition), `${thrown} ${bodyOf(old).text}`)];
  },
  emptied(value) {
    const type = value.parent?.parent?.field('type')?.text ?? '';
    if (value.type === 'array_initializer') return '{}';
    const isLiteral = identifiersIn(value).length === 0 || /^(?:List|Set|Map)\.of/.test(value.text);
    return isLiteral ? emptyOf(type) : null;
  },
  nothing: { statement: '', value: '' },
  restored: ({ node }) => node.text.replace(/@Override\b/, ''),
  /** A constructor that is emptied, or is old, may leave a final field unassigned. */
  finish: (root) =>
    root
      .findAll(ofType('field_declaration'))
      .filter((field) => !field.field('declarator')?.field('value'))
      .flatMap((field) => field.child('modifiers')?.child('final') ?? [])
      .map((final) => replace(final, '')),
  inert: (text) => blockComment(text.replace(/\\u(?![\da-f]{4})/gi, '\\ u')),
};

function itemsIn(block: SyntaxNode): Item[] {
  return block.named.flatMap((node): Item | Item[] => {
    const [name, body] = [nameOf(node), node.field('body')];
    if (node.type === 'enum_body_declarations') return itemsIn(node);
    if (node.type === 'import_declaration') return wholeImport(/\w+(?=;)/.exec(node.text)?.[0] ?? node.text, node);
    if (node.type === 'static_initializer') return plainItem('script', node);
    if (node.type === 'enum_constant') return { kind: 'declared', key: name, name, node, isPart: true };
    if (body && isType(node))
      return { kind: 'container', key: name, name, node, members: itemsIn(body), opensAt: body.end - 1 };
    if (body && /^(?:method|(?:compact_)?constructor)_declaration$/.test(node.type))
      return functionItem(
        name,
        node,
        node,
        `${name}(${parametersOf(node)
          .map(({ type }) => type)
          .join()})`,
      );
    if (!node.field('declarator')) return plainItem('other', node);
    return node.fields('declarator').map((one): Item => {
      const [key, value] = [nameOf(one), one.field('value')];
      return value
        ? { kind: 'value', key, name: key, node, value, members: [] }
        : { kind: 'declared', key, name: key, node };
    });
  });
}

function parametersOf(definition: SyntaxNode) {
  return (definition.field('parameters')?.named ?? []).map((one) => ({
    name: identifiersIn(one).at(-1) ?? '',
    type: one.field('type')?.code ?? one.code.replace(/\w+$/, ''),
    isOptional: false,
  }));
}

function emptyOf(type: string): string {
  if (/^\w+\[\]$/.test(type) && !/^[A-Z]\[/.test(type)) return `new ${type} {}`;
  return EMPTY_VALUES.find(([pattern]) => pattern.test(type))?.[1] ?? 'null';
}
