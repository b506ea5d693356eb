import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { messageOf, UserError } from '../../errors.ts';
import { plainText } from '../text.ts';

export type Path = readonly PropertyKey[];
export type Mapping = Record<string, unknown>;

/** Settings from one file or one `-c key=value`. */
export interface Layer {
  values: Mapping;
  /** Where a setting is written or, when it is absent, the nearest thing around it. */
  placeOf: (path: Path) => string;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fileLayer(saved: string, name: string): Layer {
  const lineCounter = new LineCounter();
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const text = plainText(saved).replaceAll('\u00A0', ' ');
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const at = (offset = 0) => `${name}:${lineCounter.linePos(offset).line}`;
  const invalid = (offset: number, problem: string) =>
    new UserError(
      `${at(offset)}: this is not valid YAML (${problem}).`,
      'Mend that line. Indent with spaces, and put quotes around text with punctuation, such as "*".',
    );
  const [error] = document.errors;
  if (error) throw invalid(error.pos[0], error.message);

  let values: unknown;
  try {
    values = document.toJS({ reviver: (_, value) => value ?? undefined }) ?? {};
  } catch (failure) {
    const alias = /^Unresolved alias.*: (.+)$/.exec(messageOf(failure))?.[1];
    throw invalid(alias ? text.indexOf(`*${alias}`) : 0, messageOf(failure));
  }
  if (!isMapping(values)) throw new UserError(`${at()}: this file has no settings.`, 'Write lines of `key: value`.');
  return { values, placeOf: (path) => at(offsetOf(document.contents, path)) };
}

/** `core.specs_dir=docs`. The value is YAML where it is in brackets or double quotes, and else text. */
export function overrideLayer(assignment: string): Layer {
  const [key = '', ...rest] = assignment.split('=');
  const text = rest.join('=');
  const parsed = parseDocument(text, { logLevel: 'error' });
  const isTyped = parsed.errors.length === 0 && /^(\[.*\]|".*")$/.test(text);
  const value: unknown = isTyped ? parsed.toJS() : text;
  const values = key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value);
  return { values: values as Mapping, placeOf: () => `-c ${assignment}` };
}

/** Later layers win. Maps merge and lists replace. */
export function stacked(layers: readonly Layer[]): Layer {
  return {
    values: layers.reduce((values, layer) => merged(values, layer.values), {}),
    placeOf(path) {
      for (let depth = path.length; depth >= 0; depth--) {
        const layer = layers.findLast(({ values }) => valueAt(values, path.slice(0, depth)) !== undefined);
        if (layer) return layer.placeOf(path);
      }
      return 'the defaults';
    },
  };
}

export function without(layer: Layer, keys: readonly string[]): Layer {
  return { ...layer, values: Object.fromEntries(Object.entries(layer.values).filter(([key]) => !keys.includes(key))) };
}

export function valueAt(values: unknown, path: Path): unknown {
  return path.reduce(
    (inner, key) => (Object.hasOwn(inner ?? {}, key) ? Reflect.get(Object(inner), key) : undefined),
    values,
  );
}

function merged(base: Mapping, over: Mapping): Mapping {
  const changes = Object.entries(over).map(([key, value]) => {
    const before = valueAt(base, [key]);
    return [key, isMapping(before) && isMapping(value) ? merged(before, value) : value];
  });
  return { ...base, ...Object.fromEntries(changes) };
}

function offsetOf(node: unknown, [key, ...rest]: Path): number | undefined {
  if (key === undefined || isAlias(node)) return undefined;
  if (isSeq(node)) {
    const item = node.items[Number(key)];
    return isNode(item) ? (offsetOf(item, rest) ?? item.range?.[0]) : undefined;
  }
  const pair = isMap(node) && node.items.find((item) => isScalar(item.key) && String(item.key.value) === key);
  return pair && isScalar(pair.key) ? (offsetOf(pair.value, rest) ?? pair.key.range?.[0]) : undefined;
}
