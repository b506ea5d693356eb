// Rust has no value that fits every type, so an empty one is written out for each.

import { ofType, type SyntaxNode } from '../../syntax/node.ts';
import { nameOf } from './language.ts';

const DEEPEST = 4;
const BY_TEXT: [RegExp, string][] = [
  [/^[iu](?:\d+|size)$/, '0'],
  [/^f\d+$/, '0.0'],
  [/^bool$/, 'false'],
  [/^char$/, "'\\0'"],
  [/^\(\)$/, '()'],
  [/^&(?:'\w+ )?str$/, '""'],
  [/^&(?:'\w+ )?\[[^;]*\]$/, '&[]'],
  [/^&(?:'\w+ )?mut \[[^;]*\]$/, '&mut []'],
  [/^(?:\w+::)*fmt::Result$/, 'Ok(())'],
  [/^Option</, 'None'],
  [/^(?:\w+::)*Ordering$/, 'core::cmp::Ordering::Equal'],
  [/^(?:\w+::)*ExitCode$/, 'std::process::ExitCode::SUCCESS'],
  [
    /^(?:\w+::)*(?:String|Vec|VecDeque|(?:Hash|BTree)(?:Map|Set)|BinaryHeap|PathBuf|OsString|Duration|Cow|PhantomData)\b/,
    'Default::default()',
  ],
];

/** An expression for an empty value of the type, as it is written at `place`. `null` where this file does not show one. */
export function emptyValueOf(type: SyntaxNode, place: SyntaxNode, depth = 0): string | null {
  const known = BY_TEXT.find(([pattern]) => pattern.test(type.text))?.[1];
  if (known || depth > DEEPEST) return known ?? null;
  const inner = (one: SyntaxNode | undefined) => (one ? emptyValueOf(one, place, depth + 1) : null);
  const wrapped = (one: SyntaxNode | undefined, wrap: (value: string) => string) => {
    const value = inner(one);
    return value === null ? null : wrap(value);
  };
  const owner = place.closest(ofType('impl_item'));
  const receiver = place.field('parameters')?.child('self_parameter')?.text ?? '';
  const name = (type.type === 'generic_type' ? type.field('type') : type)?.text ?? '';
  const [argument] = type.field('type_arguments')?.named ?? [];

  if (type.type === 'tuple_type') return joined(type.named.map(inner), (list) => `(${list},)`);
  if (type.type === 'array_type')
    return wrapped(type.field('element'), (one) => `[${one}; ${type.field('length')?.text}]`);
  if (/(?:^|::)Result$/.test(name)) return wrapped(argument, (one) => `Ok(${one})`);
  if (/^(?:Box|Rc|Arc|RefCell|Cell|Mutex|RwLock)$/.test(name))
    return wrapped(argument, (one) => `${name}::new(${one})`);
  if (type.type === 'reference_type') {
    if (receiver.startsWith('&') && type.field('type')?.text === 'Self') return 'self';
    return wrapped(type.field('type'), (one) => `Box::leak(Box::new(${one}))`);
  }
  if (name === 'Self') return depth === 0 && /^(?:mut )?self$/.test(receiver) ? 'self' : inner(owner?.field('type'));
  if (name.startsWith('Self::'))
    return inner(
      owner
        ?.findAll(ofType('type_item'))
        .find((one) => `Self::${nameOf(one)}` === name)
        ?.field('type'),
    );

  const root = place.closest(({ parent }) => parent === null);
  const declared = root?.findAll(ofType('struct_item', 'enum_item', 'type_item')).find((one) => nameOf(one) === name);
  if (declared?.type === 'type_item') return inner(declared.field('type'));
  if (declared?.type === 'struct_item') return built(name, declared, inner);
  const variants = declared?.field('body')?.named.filter(ofType('enum_variant')) ?? [];
  return variants.map((one) => built(`${name}::${nameOf(one)}`, one, inner)).find((one) => one !== null) ?? null;
}

/** A struct or a variant with every field empty. */
function built(path: string, declared: SyntaxNode, empty: (type?: SyntaxNode) => string | null): string | null {
  const body = declared.field('body');
  if (!body) return path;
  if (body.type === 'ordered_field_declaration_list')
    return joined(
      body.fields('type').map((type) => empty(type)),
      (list) => `${path}(${list})`,
    );
  const fields = body.named.filter(ofType('field_declaration')).map((field) => {
    const value = empty(field.field('type'));
    return value === null ? null : `${nameOf(field)}: ${value}`;
  });
  return joined(fields, (list) => `${path} { ${list} }`);
}

function joined(values: readonly (string | null)[], wrap: (list: string) => string): string | null {
  return values.includes(null) ? null : wrap(values.join(', '));
}
