import { type Chain, type Code, chainAt, isName, type Language } from './code.ts';

/** The first and last token of a test that the runner would find. */
export interface Span {
  name: string;
  first: number;
  last: number;
}

const JS_TEST =
  /^(?:[xf]?it|x?test|specify|(?:t|tap|Deno|QUnit)\.test)(?:\.(?:skip|only|todo|each|for|concurrent|sequential|serial|fails|failing|fail|fixme|skipIf|runIf))*$/;
const JAVA_TEST = /(?:^|\.)(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property)$/;

const FINDERS: Record<Language, (code: Code, chains: Chain[]) => Span[]> = {
  js: (code, chains) =>
    chains.flatMap(({ path, calls, first, last }) => {
      const [title, body] = JS_TEST.test(path) ? code.items(calls.at(-1) ?? -1) : [];
      return title && body ? [{ name: testTitle(code, title), first, last }] : [];
    }),
  python: (code) => pythonTests(code, 0, code.tokens.length),
  go: (code, chains) =>
    chains
      .filter(({ first, path }) => code.at(first - 1) === 'func' && /^(?:Test|Fuzz|Example)(?![a-z]|Main$)/.test(path))
      .map(({ first }) => functionAt(code, first)),
  rust: (code) =>
    code.tokens.flatMap((token, at) => {
      const attribute = token === '#' ? /^[\w:]*/.exec(code.tokens.slice(at + 2, at + 6).join(''))?.[0] : undefined;
      const keyword = attribute && /(?:^|:)(?:test|rstest|test_case)$/.test(attribute) ? code.find(at, 'fn') : -1;
      return keyword < 0 ? [] : [functionAt(code, keyword + 1)];
    }),
  java: (code, chains) => {
    const byName = code.tokens.includes('TestCase');
    return chains.flatMap(({ first, last, path }) => {
      if (byName && code.at(first - 1) === 'void' && path.startsWith('test')) return [functionAt(code, first)];
      if (code.at(first - 1) !== '@' || !JAVA_TEST.test(path)) return [];
      const name = declaredAfter(code, last + 1);
      const hidden = code.tokens.slice(last, name).some((token) => token === 'private' || token === 'static');
      return hidden ? [] : [functionAt(code, name)];
    });
  },
};

export function testsIn(code: Code, chains: Chain[]): Span[] {
  return [...new Map(FINDERS[code.language](code, chains).map((span) => [span.first, span])).values()];
}

export function testTitle(code: Code, [first, last]: [number, number]): string {
  return code
    .normalized(first, Math.min(last, first + 20))
    .map((token) => token.replace(/^"/, ''))
    .join('');
}

/** The name of the function, class or module that the annotations starting at `from` belong to. */
export function declaredAfter(code: Code, from: number): number {
  for (let at = from, steps = 0; steps < 60; at = code.end(at) + 1, steps++) {
    if (code.at(at) === '@') at = chainAt(code, at + 1).last;
    else if (/^(?:def|class|fn|mod|fun)$/.test(code.at(at))) return at + 1;
    else if (code.language === 'java' && isName(code.at(at)) && code.at(at + 1) === '(') return at;
  }
  return from;
}

function functionAt(code: Code, name: number): Span {
  return { name: code.at(name), first: name, last: Math.max(name, code.end(code.find(name, '{'))) };
}

function pythonTests(code: Code, from: number, to: number): Span[] {
  // Of two functions with one name, only the later exists.
  const spans = new Map<string, Span[]>();
  for (let at = from; at < to; at++) {
    if (code.at(at) !== 'def' && code.at(at) !== 'class') continue;
    const name = code.at(at + 1);
    const block = code.find(at, 'INDENT', ';');
    const last = Math.max(at, code.end(block));
    if (code.at(at) === 'def') spans.set(name, name.startsWith('test') ? [{ name, first: at, last }] : []);
    else if (name.startsWith('Test') || code.at(at + 2) === '(' || /Mixin|Base/.test(name)) {
      spans.set(name, pythonTests(code, block + 1, last));
    }
    at = last;
  }
  return [...spans.values()].flat();
}
