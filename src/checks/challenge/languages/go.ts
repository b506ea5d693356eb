import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { blockComment, type Edit, insert, replace } from '../edits.ts';
import { bodyOf, functionItem, type Item, type Language, nameOf, plainItem, wholeImport } from './language.ts';

export const go: Language = {
  family: 'go',
  isCompiled: true,
  itemsOf: (root) => root.named.flatMap(itemsOf),
  signatureOf: (definition) => ({
    parameters: declaredIn(definition.field('parameters')).map(({ name, type }) => ({
      name,
      type: type.code,
      isOptional: type.parent?.type === 'variadic_parameter_declaration',
    })),
    result: resultsOf(definition)
      .map(({ code }) => code)
      .join(),
  }),
  stub: (definition) => [replace(bodyOf(definition), `{ return ${resultsOf(definition).map(emptyOf).join(', ')} }`)],
  withOldBody(definition, old) {
    // The old body may use other names for the receiver and the results.
    const renamed = ['receiver', 'result'].flatMap((field) => {
      const [now, then] = [definition.field(field), old.field(field)];
      return now && then ? [replace(now, then.text)] : [];
    });
    return [...renamed, replace(bodyOf(definition), bodyOf(old).text)];
  },
  emptied(value) {
    if (value.type === 'composite_literal') return `${value.field('type')?.text}{}`;
    if (value.type.endsWith('string_literal')) return '""';
    return { int_literal: '0', float_literal: '0.0', true: 'false' }[value.type] ?? null;
  },
  nothing: { statement: '', value: '' },
  restored({ node }) {
    const group = node.closest(ofType('const_declaration', 'var_declaration', 'type_declaration'));
    return group ? `${group.children[0]?.text} ${node.text}` : node.text;
  },
  finish: (root) => root.findAll(ofType('import_spec')).flatMap((spec) => silenceIfUnused(spec, root)),
  inert: blockComment,
};

function itemsOf(node: SyntaxNode): Item[] {
  const name = nameOf(node);
  if (node.field('body')) {
    const receiver = node.field('receiver')?.findAll(ofType('type_identifier'))[0]?.text;
    return [functionItem(name, node, node, receiver ? `${receiver}.${name}` : name)];
  }
  const specs = node.outermost((one) => /^(?:import|const|var|type)_spec$|^type_alias$/.test(one.type));
  if (specs.length === 0) return [plainItem('other', node)];
  return specs.map((spec): Item => {
    if (spec.type === 'import_spec') return wholeImport(spec.field('path')?.text ?? '', spec, `import ${spec.text}`);
    const [key, values = []] = [nameOf(spec), spec.field('value')?.named];
    if (key === '_') return plainItem('other', spec);
    const value = values.length === 1 ? values[0] : undefined;
    if (value?.type === 'func_literal') return functionItem(key, spec, value);
    if (value) return { kind: 'value', key, name: key, node: spec, value, members: [] };
    // A constant with no value repeats the line above it, so it cannot be written back alone.
    return { kind: 'declared', key, name: key, node: spec, isPart: spec.type === 'const_spec' };
  });
}

function declaredIn(list: SyntaxNode | undefined): { name: string; type: SyntaxNode }[] {
  return (list?.named ?? []).flatMap((declaration) => {
    const type = declaration.field('type') ?? declaration;
    const names = declaration.fields('name').map(({ text }) => text);
    return (names.length > 0 ? names : ['_']).map((name) => ({ name, type }));
  });
}

function resultsOf(definition: SyntaxNode): SyntaxNode[] {
  const result = definition.field('result');
  if (!result) return [];
  return result.type === 'parameter_list' ? declaredIn(result).map(({ type }) => type) : [result];
}

/** A nil pointer or map would crash any test that used it. */
function emptyOf(type: SyntaxNode): string {
  if (type.type === 'map_type' || type.type === 'slice_type') return `${type.text}{}`;
  return type.type === 'pointer_type' ? `new(${type.text.slice(1)})` : `*new(${type.text})`;
}

/** Go refuses an import that nothing uses. A package's name is not in its path, but is nearly always a word of it. */
function silenceIfUnused(spec: SyntaxNode, root: SyntaxNode): Edit[] {
  const [alias, path = ''] = [spec.field('name'), spec.field('path')?.text.slice(1, -1)];
  if (path === 'C' || alias?.text === '_' || alias?.text === '.') return [];
  const last = path.replace(/[/.]v\d+$/, '').replace(/.*\//, '');
  const names = alias ? [alias.text] : [last.replace(/\W/g, ''), ...last.split(/\W/)];
  const isUse = (node: SyntaxNode) =>
    (node.fieldName === 'operand' || node.fieldName === 'package') && names.includes(node.text);
  if (root.findAll(isUse).length > 0) return [];
  return [alias ? replace(alias, '_') : insert(spec.start, '_ ')];
}
