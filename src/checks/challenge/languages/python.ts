import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { type Edit, indentOf, replace } from '../edits.ts';
import {
  bodyOf,
  functionItem,
  type Item,
  identifiersIn,
  type Language,
  nameOf,
  type Parameter,
  plainItem,
} from './language.ts';

const isScope = ofType('function_definition', 'class_definition', 'lambda');
const isImport = ofType('import_statement', 'import_from_statement');

/** Python calls these as it builds a class or an object, and an empty result would break any use of it. */
const NEVER_STUBBED = /^__(?:new|init_subclass|class_getitem|getattr|getattribute|setattr|set_name)__$/;
const SPECIAL_RESULTS: [RegExp, string][] = [
  [/^__(?:len|hash|int|index)__$/, '0'],
  [/^__(?:str|repr|format)__$/, "''"],
  [/^__bool__$/, 'False'],
  [/^__iter__$/, 'iter(())'],
];
/** By an annotation, or by the type of a literal's node. */
const EMPTY_VALUES: [RegExp, string][] = [
  [/\|/, 'None'],
  [/^(?:int|integer)$/, '0'],
  [/^float$/, '0.0'],
  [/^(?:str|string|concatenated_string)$/, "''"],
  [/^bytes$/, "b''"],
  [/^(?:bool|true|false|comparison_operator|not_operator)$/, 'False'],
  [/^(?:list|List|Sequence|Iterable|list_comprehension)\b/, '[]'],
  [/^(?:dict|Dict|Mapping|dictionary|dictionary_comprehension)\b/, '{}'],
  [/^(?:set|Set|set_comprehension)\b/, 'set()'],
  [/^(?:tuple|Tuple)\b/, '()'],
];

export const python: Language = {
  family: 'python',
  isCompiled: false,
  itemsOf: itemsIn,
  signatureOf: (definition) => ({ parameters: parametersOf(definition), result: '' }),
  stub(definition) {
    if (NEVER_STUBBED.test(nameOf(definition))) return null;
    const body = bodyOf(definition);
    const docstring = body.named[0]?.named[0]?.type === 'string' ? [body.named[0].text] : [];
    const lines = [...docstring, ...asComments(definition), ...emptyStatements(definition)];
    return [replace(afterColon(definition), lines.map((line) => `\n${indentOf(definition)}    ${line}`).join(''))];
  },
  withOldBody(definition, old): Edit[] {
    const names = (one: SyntaxNode) => parametersOf(one).map(({ name }) => name);
    const [parameters, oldParameters] = [definition.field('parameters'), old.field('parameters')];
    const { start, end } = afterColon(old);
    const shift = indentOf(definition).slice(indentOf(old).length);
    const oldBody = old.source.slice(start, end).replaceAll('\n', `\n${shift}`);
    // `inspect.getsource` must still find the new text.
    const comments = /^[ \t]*\n/.test(oldBody) ? asComments(definition).map((line) => `\n${line}`) : [];
    const body = replace(afterColon(definition), comments.join('') + oldBody);
    const defaults = (list: SyntaxNode) => list.named.map((one) => one.field('value')?.code).join();
    // A default value may be all that has changed.
    const hasOldDefaults = parameters && oldParameters && names(definition).join() === names(old).join();
    const header =
      hasOldDefaults && defaults(parameters) !== defaults(oldParameters)
        ? [replace(parameters, oldParameters.text)]
        : [];
    const decorators = decoratorsOf(old).map(({ text }) => `${text}\n${indentOf(definition)}`);
    const first = decoratorsOf(definition)[0] ?? definition;
    return [replace({ start: first.start, end: definition.start }, decorators.join('')), ...header, body];
  },
  emptied: (value) => (identifiersIn(value).length === 0 ? (emptyOf(value.type) ?? null) : null),
  nothing: { statement: 'pass', value: 'None' },
  restored: ({ node }) => indentOf(node) + node.text,
  finish: () => [],
  inert: (text) => `r'''\n${text.replaceAll("'''", '"""')}\n'''`,
};

function itemsIn(block: SyntaxNode): Item[] {
  return block.named.map(itemOf);
}

function itemOf(node: SyntaxNode): Item {
  const definition = node.field('definition') ?? node;
  const name = nameOf(definition);
  if (definition.type === 'function_definition') {
    const decorators = decoratorsOf(definition).map(({ text }) => text);
    if (decorators.some((text) => /\b(?:overload|abstractmethod)$/.test(text))) return plainItem('other', node);
    const accessor = decorators.find((text) => /\.(?:setter|deleter|register)\b/.test(text)) ?? '';
    return functionItem(name, node, definition, name + accessor);
  }
  if (definition.type === 'class_definition') return container(name, name, node, [bodyOf(definition)]);
  if (isImport(node)) return importItem(node);
  if (node.type === 'expression_statement') return expressionItem(node);
  if (!/^(?:if|try|with|for|while)_statement$/.test(node.type)) return plainItem('other', node);
  const binds = (one: SyntaxNode) => isImport(one) || isScope(one) || one.type === 'assignment';
  const isDeclaring =
    /^(?:if|try)/.test(node.type) && !node.text.startsWith('if __name__') && node.findAll(binds).length > 0;
  if (!isDeclaring) return plainItem('script', node);
  return container(`${node.type} ${node.field('condition')?.code}`, '', node, node.outermost(ofType('block')));
}

function container(key: string, name: string, node: SyntaxNode, blocks: readonly SyntaxNode[]): Item {
  const opensAt = blocks[0]?.named[0]?.end ?? node.end;
  return { kind: 'container', key, name, node, members: blocks.flatMap(itemsIn), opensAt };
}

function expressionItem(node: SyntaxNode): Item {
  const [expression] = node.named;
  if (expression?.type !== 'assignment') {
    const isKept = expression?.type === 'string' || /^(?:__all__|sys\.path)\b/.test(node.text);
    return plainItem(isKept ? 'other' : 'script', node);
  }
  const [name = '', value] = [expression.field('left')?.text, expression.field('right')];
  if (/^__(?:all|slots)__$/.test(name)) return plainItem('other', node);
  if (expression.field('left')?.type === 'subscript') return plainItem('script', node);
  return value
    ? { kind: 'value', key: name, name, node, value, members: [] }
    : { kind: 'declared', key: name, name, node };
}

function importItem(node: SyntaxNode): Item {
  const module = node.field('module_name')?.text;
  const forms = new Map(node.fields('name').map((one) => [(one.field('alias') ?? one).text, one.text]));
  if (node.child('wildcard_import')) forms.set(`${module}.*`, '*');
  const only = (names: readonly string[]) =>
    `${indentOf(node)}${module ? `from ${module} ` : ''}import ${names.map((name) => forms.get(name)).join(', ')}`;
  return { kind: 'import', key: node.code, name: '', node, names: [...forms.keys()], only };
}

function parametersOf(definition: SyntaxNode): Parameter[] {
  return (definition.field('parameters')?.named ?? []).flatMap((one) => {
    const [name] = identifiersIn(one);
    return name ? [{ name, type: '', isOptional: /default/.test(one.type) || one.text.startsWith('*') }] : [];
  });
}

function decoratorsOf(definition: SyntaxNode): SyntaxNode[] {
  return definition.parent?.named.filter(ofType('decorator')) ?? [];
}

function afterColon(definition: SyntaxNode): { start: number; end: number } {
  return { start: definition.child(':')?.end ?? bodyOf(definition).start, end: definition.end };
}

function asComments(definition: SyntaxNode): string[] {
  return bodyOf(definition)
    .text.split('\n')
    .map((line) => `# ${line}`);
}

function emptyStatements(definition: SyntaxNode): string[] {
  const body = bodyOf(definition);
  if (body.findAll(ofType('yield'), isScope).length > 0)
    return /contextmanager/.test(definition.parent?.child('decorator')?.text ?? '') ? ['yield'] : ['return', 'yield'];
  // A decorator that does nothing gives back what it decorates.
  const decorators = definition.closest(({ parent }) => parent === null)?.findAll(ofType('decorator')) ?? [];
  const use = decorators.find(({ named }) => (named[0]?.field('function') ?? named[0])?.text === nameOf(definition));
  if (use) return [`return ${use.child('call') ? 'lambda decorated: decorated' : parametersOf(definition)[0]?.name}`];
  const last = body.findAll(ofType('return_statement'), isScope).at(-1)?.named[0];
  if (last?.text === 'self') return ['return self'];
  const special = SPECIAL_RESULTS.find(([pattern]) => pattern.test(nameOf(definition)))?.[1];
  return [`return ${special ?? emptyOf(definition.field('return_type')?.text ?? last?.type ?? '') ?? 'None'}`];
}

function emptyOf(type: string): string | undefined {
  return EMPTY_VALUES.find(([pattern]) => pattern.test(type))?.[1];
}
