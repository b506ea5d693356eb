import { plainText } from '../../formats/text.ts';

export type Language = 'js' | 'python' | 'go' | 'rust' | 'java';

const quoted = (quote: string) => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`;
const fenced = (fence: string) => `${fence}[^]*?(?:${fence}|$)`;
const SLASH_COMMENT = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|$)`;
const STRINGS: Record<Language, string> = {
  js: String.raw`${quoted('"')}|${quoted("'")}|\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60?`,
  python: `[rbfuRBFU]{0,2}(?:${fenced('"""')}|${fenced("'''")}|${quoted('"')}|${quoted("'")})`,
  go: `${quoted('"')}|${quoted("'")}|${fenced('`')}`,
  rust: String.raw`b?r(#*)"[^]*?(?:"\3|$)|"[^"\\]*(?:\\[^][^"\\]*)*"?|'(?:\\.[^'\n]{0,8}|[^'\\])'`,
  java: `${fenced('"""')}|${quoted('"')}|${quoted("'")}`,
};
const REST = String.raw`\d[\w.]*|[\w$\u0080-\uffff]+|=>|[=!<>:]==?|\\\r?\n|\n[ \t]*|\S`;
const REGEX_LITERAL = /\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,300}\/\w*/y;
const BEFORE_REGEX = /^(?:[(,=:[!&|?{;]|=>|return)$/;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', INDENT: 'DEDENT' };
const LAYOUT = new Set([';', ',', '(', ')', 'INDENT', 'DEDENT']);

/**
 * Source text as tokens, without comments or layout. A string is `"` and its content, whatever its quotes were.
 * Tests are compared by tokens and not by syntax trees, since one reading then serves every language, Kotlin included.
 * Python's blocks are bracketed by `INDENT` and `DEDENT`, and its statements end in `;`.
 */
export class Code {
  readonly language: Language;
  readonly tokens: string[] = [];
  readonly #ends = new Map<number, number>();
  readonly #open: number[] = [];
  readonly #indents = [0];

  constructor(text: string, language: Language) {
    this.language = language;
    const comment = language === 'python' ? '#.*' : SLASH_COMMENT;
    const pattern = new RegExp(`(${comment})|(${STRINGS[language]})|${REST}`, 'g');
    const source = plainText(text);
    let indent: number | null = null;
    for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
      const [token, isComment, isString] = match;
      if (token.startsWith('\n')) indent = token.length - 1;
      if (isComment || token.startsWith('\n') || token === '\\\n') continue;
      if (indent !== null) this.#startLine(indent);
      indent = null;
      REGEX_LITERAL.lastIndex = match.index;
      const mayBeRegex = token === '/' && language === 'js' && BEFORE_REGEX.test(this.tokens.at(-1) ?? ';');
      const regex = mayBeRegex ? REGEX_LITERAL.exec(source)?.[0] : undefined;
      if (regex) pattern.lastIndex = REGEX_LITERAL.lastIndex;
      this.#push(regex ? `"${regex}` : isString ? `"${contentOf(token)}` : token);
    }
    this.#startLine(0);
  }

  at(index: number): string {
    return this.tokens[index] ?? '';
  }

  /** The bracket that closes the one at `index`; for any other token, `index` itself. */
  end(index: number): number {
    return this.#ends.get(index) ?? index;
  }

  /** The next of these tokens at the same depth and close by, or -1. */
  find(from: number, ...wanted: string[]): number {
    for (let at = from, steps = 0; at < this.tokens.length && steps < 200; at = this.end(at) + 1, steps++) {
      if (wanted.includes(this.at(at))) return at;
      if (/^(?:[)\]}]|DEDENT)$/.test(this.at(at))) break;
    }
    return -1;
  }

  /** The first and last token of each item between the bracket at `open` and the one that closes it. */
  items(open: number): [number, number][] {
    const items: [number, number][] = [];
    let first = open + 1;
    for (let at = first; at <= this.end(open); at = this.end(at) + 1) {
      if (this.at(at) !== ',' && at < this.end(open)) continue;
      if (at > first) items.push([first, at - 1]);
      first = at + 1;
    }
    return items;
  }

  /** A range of tokens in a form that a formatter would not change. */
  normalized(first: number, last: number): string[] {
    const range = this.tokens.slice(first, last + 1);
    return range
      .map((token, at) => (range[at + 1] === ':' && /^"\w+$/.test(token) ? token.slice(1) : token))
      .filter((token) => !LAYOUT.has(token));
  }

  #push(token: string): void {
    const opener = this.#open.at(-1);
    if (Object.hasOwn(CLOSERS, token)) this.#open.push(this.tokens.length);
    else if (opener !== undefined && CLOSERS[this.at(opener)] === token) {
      this.#ends.set(opener, this.tokens.length);
      this.#open.pop();
    }
    this.tokens.push(token);
  }

  #startLine(indent: number): void {
    const last = this.tokens.at(-1);
    if (this.language !== 'python') {
      if (last === 'return' && this.language !== 'java') this.#push(';');
      return;
    }
    if (this.at(this.#open.at(-1) ?? -1).length === 1) return;
    if (last === ':' && indent > (this.#indents.at(-1) ?? 0)) {
      this.#indents.push(indent);
      this.tokens.pop();
      this.#push('INDENT');
      return;
    }
    this.#push(';');
    for (; indent < (this.#indents.at(-1) ?? 0); this.#indents.pop()) this.#push('DEDENT');
  }
}

function contentOf(literal: string): string {
  const inner = literal.replace(/^\w*#*("""|'''|["'`])([^]*?)(?:\1#*)?$/, '$2');
  return inner.replace(/\\(["'`])/g, '$1').replace(/\n\s*/g, '\n');
}

export function isName(token: string): boolean {
  return /^[A-Za-z_$]/.test(token);
}

/** An expression such as `expect(x).not.toBe(1)`. */
export interface Chain {
  first: number;
  last: number;
  /** Its names, joined by dots: `expect.not.toBe`. */
  path: string;
  /** Where each of its argument lists opens. */
  calls: number[];
}

export function chainAt(code: Code, first: number): Chain {
  const chain: Chain = { first, last: code.end(first), path: code.at(first), calls: [] };
  for (;;) {
    const next = chain.last + 1;
    const token = code.at(next);
    if (token === '.' && isName(code.at(next + 1))) {
      chain.path += `.${code.at(next + 1)}`;
      chain.last = next + 1;
    } else if (token === '(' || token === '[') {
      if (token === '(') chain.calls.push(next);
      else if (/^"\w+$/.test(code.at(next + 1))) chain.path += `.${code.at(next + 1).slice(1)}`;
      chain.last = code.end(next);
    } else if ((token === '!' || token === '?') && /^[.([]$/.test(code.at(next + 1))) chain.last = next;
    else return chain;
  }
}

/** Every chain that starts at a name, nested ones included. */
export function* chainsOf(code: Code): Generator<Chain> {
  for (const [at, token] of code.tokens.entries()) {
    if (isName(token) && code.at(at - 1) !== '.') yield chainAt(code, at);
  }
}
