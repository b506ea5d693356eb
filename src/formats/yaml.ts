import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { messageOf, UserError } from '../errors.ts';
import { plainText } from './text.ts';
import { gist } from './wording.ts';

type Path = readonly PropertyKey[];

export interface Yaml {
  /** Keys that have no value are left out. */
  value: unknown;
  /** The first error, when the text is not valid YAML. */
  problem: { line: number; message: string } | null;
  document: Document;
  /** The line of a key or an item or, when it is absent, of its nearest ancestor. */
  lineOf: (path: Path) => number;
}

/** The failsafe schema keeps `010`, `1.10` and `no` as they were written. */
export function parseYaml(raw: string, schema: 'core' | 'failsafe'): Yaml {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const text = plainText(raw).replaceAll('\u00A0', ' ');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema, lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const lineAt = (offset = 0) => lineCounter.linePos(offset).line;
  const found = { document, value: null, lineOf: (path: Path) => lineAt(offsetOf(document.contents, path)) };
  const [error] = document.errors;
  if (error) return { ...found, problem: { line: lineAt(error.pos[0]), message: error.message } };
  try {
    return { ...found, value: document.toJS({ reviver: (_, value) => value ?? undefined }), problem: null };
  } catch (failure) {
    const message = messageOf(failure);
    const alias = /^Unresolved alias.*: (.+)$/.exec(message)?.[1];
    return { ...found, problem: { line: lineAt(alias ? text.indexOf(`*${alias}`) : 0), message } };
  }
}

/** The same, refusing a file that is not YAML. */
export function requireYaml(raw: string, fileName: string, schema: 'core' | 'failsafe'): Yaml {
  const yaml = parseYaml(raw, schema);
  if (!yaml.problem) return yaml;
  throw new UserError(
    `${fileName}:${yaml.problem.line}: not valid YAML (${gist(yaml.problem.message, 100)}).`,
    'Fix that line. Indent with spaces, and put quotes around text with punctuation, such as "*".',
  );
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
