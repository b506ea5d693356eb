// Works out the expressions of GitHub Actions as far as the workflow's own text allows. What depends on the run is
// `undefined`.

import { valueAt } from '../../../formats/json.ts';

/** The contexts that are known in full. A name that one of them lacks is empty. */
export type Contexts = Record<string, unknown>;

/** An ordinary pull request, with no label, on Linux. */
const PULL_REQUEST = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', ''],
  ['github.event_name', 'pull_request'],
  ['github.ref', 'refs/pull/1/merge'],
  ['github.ref_type', 'branch'],
  ['github.workspace', '.'],
  ['github.event.action', 'synchronize'],
  ['github.event.label.name', ''],
  ['github.event.pull_request.draft', false],
  ['github.event.pull_request.merged', false],
  ['github.event.pull_request.labels.*.name', ''],
  ['runner.os', 'Linux'],
]);
const TOKEN = /'(?:[^']|'')*'|[\w*-]+(?:\.[\w*-]+)*|&&|\|\||[=!<>]=|\S/g;
const MAX_TOKENS = 400;

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
const lower = (value: unknown) => asText(value).toLowerCase();

const OPERATIONS = new Map<string, (a: unknown, b: unknown) => unknown>([
  ['==', (a, b) => lower(a) === lower(b) || (!a && !b)],
  ['!=', (a, b) => lower(a) !== lower(b) && Boolean(a || b)],
  ['<', (a, b) => Number(a) < Number(b)],
  ['<=', (a, b) => Number(a) <= Number(b)],
  ['>', (a, b) => Number(a) > Number(b)],
  ['>=', (a, b) => Number(a) >= Number(b)],
  ['contains', (a, b) => lower(a).includes(lower(b))],
  ['startswith', (a, b) => lower(a).startsWith(lower(b))],
  ['endswith', (a, b) => lower(a).endsWith(lower(b))],
]);
const STATUS = new Map([
  ['always', true],
  ['success', true],
  ['failure', false],
  ['cancelled', false],
]);

export function evaluate(expression: string, contexts: Contexts): unknown {
  const tokens: string[] = expression.match(TOKEN) ?? [];
  if (tokens.length > MAX_TOKENS) return undefined;
  const take = (token: string) => tokens[0] === token && tokens.shift() !== undefined;
  const apply = (name: string, a: unknown, b: unknown) =>
    a === undefined || b === undefined ? undefined : OPERATIONS.get(name)?.(a, b);

  function either(): unknown {
    let value = both();
    while (take('||')) {
      const other = both();
      if (value !== undefined) value ||= other;
    }
    return value;
  }
  function both(): unknown {
    let value = comparison();
    while (take('&&')) {
      const other = comparison();
      if (value || (value === undefined && !other)) value = other;
    }
    return value;
  }
  function comparison(): unknown {
    const value = operand();
    return /^(?:[=!<>]=|[<>])$/.test(tokens[0] ?? '') ? apply(tokens.shift() ?? '', value, operand()) : value;
  }
  function operand(): unknown {
    const token = tokens.shift() ?? '';
    if (token === '!') return apply('==', operand(), false);
    if (token === '(') return list()[0];
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^[\d.]+$/.test(token)) return Number(token);
    if (!take('(')) return lookUp(token, contexts);
    const [first, second] = list();
    return STATUS.get(token) ?? apply(token.toLowerCase(), first, second);
  }
  function list(): unknown[] {
    const values: unknown[] = [];
    while (tokens.length > 0 && !take(')')) if (!take(',')) values.push(either());
    return values;
  }
  const value = either();
  return tokens.length === 0 ? value : undefined;
}

function lookUp(name: string, contexts: Contexts): unknown {
  const [context = '', ...path] = name.split('.');
  if (valueAt(contexts, context) === undefined) return PULL_REQUEST.get(name);
  const value = valueAt(contexts, context, ...path) ?? '';
  return asText(value).includes('${{') ? undefined : value;
}

/** Fills in each `${{ }}` whose value is known, and leaves the others as they are. */
export function interpolate(text: string, contexts: Contexts): string {
  return text.replace(/\$\{\{(.{0,2000}?)\}\}/gs, (whole, expression: string) => {
    const value = evaluate(expression, contexts);
    return value === undefined ? whole : asText(value);
  });
}

/** The value of an `if:` or another field that is an expression with or without its brackets. */
export function condition(field: unknown, contexts: Contexts): boolean | undefined {
  const value = typeof field === 'string' ? evaluate(field.replace(/\$\{\{|\}\}/g, ''), contexts) : field;
  return value === undefined ? undefined : Boolean(value);
}
