import { clip } from '../../formats/text.ts';
import { assertionsIn } from './assertions.ts';
import { Code, chainsOf, isName, type Language } from './code.ts';
import { type Guard, guardsOn } from './guards.ts';
import { type Mark, marksIn } from './marks.ts';
import { type Span, testsIn } from './test-cases.ts';

/** An assertion, with the test that it is in. */
export interface TestAssertion {
  test: Test;
  /** The same for the same assertion, however it is formatted. */
  normalized: string[];
  /** The start of it, for a person to recognise. */
  shown: string;
  guards: Guard[];
}

export interface Test {
  path: string;
  /** Empty for what a file has outside its tests. */
  name: string;
  /** False for the helpers and set-up of a file or module, which run only when a test calls them. */
  isCase: boolean;
  assertions: TestAssertion[];
  calls: Set<string>;
  /** The start of its normalized code, by which it is recognised after a rename. */
  body: string;
}

/** What one file tests. */
export interface Suite {
  path: string;
  tests: Test[];
  outside: Test;
  marks: (Mark & { owner: string })[];
  names: Set<string>;
}

export function readSuite(path: string, text: string, language: Language, isAllTests: boolean): Suite {
  const code = new Code(text, language);
  const chains = [...chainsOf(code)];
  const cases = new Set(testsIn(code, chains));
  const spans = [...cases, ...rustTestModules(code)].sort((a, b) => a.first - b.first);
  const newTest = (name: string, body: string, isCase: boolean): Test => ({
    path,
    name,
    body,
    isCase,
    assertions: [],
    calls: new Set(),
  });
  const tests = spans.map((span) => newTest(span.name, bodyOf(code, span), cases.has(span)));
  const outside = newTest('', code.tokens.filter(isName).slice(0, 300).join(' '), false);
  const owners = ownersOf(spans, code.tokens.length);
  const testAt = (at: number) => tests[owners[at] ?? -1] ?? (isAllTests ? outside : null);
  for (const chain of chains) if (chain.calls.length > 0) testAt(chain.first)?.calls.add(chain.path);
  const assertions = assertionsIn(code, chains);
  const guards = guardsOn(code, assertions);
  for (const [index, { first, last }] of assertions.entries()) {
    const test = testAt(first);
    test?.assertions.push({
      test,
      normalized: code.normalized(first, last),
      shown: show(code, first, last),
      guards: guards[index] ?? [],
    });
  }
  const marks = marksIn(code, chains).flatMap((mark) => {
    const test = testAt(mark.at);
    return test ? [{ ...mark, owner: mark.owner ?? test.name }] : [];
  });
  const names = new Set(code.tokens.filter(isName));
  return { path, tests, outside, marks: [...marks, ...(language === 'go' ? goMarks(text) : [])], names };
}

/** For each token, the innermost test around it. */
function ownersOf(spans: Span[], length: number): Int32Array {
  const owners = new Int32Array(length).fill(-1);
  for (const [index, { first, last }] of spans.entries()) owners.fill(index, first, last + 1);
  return owners;
}

/** Rust runs the tests of a module only while it is declared, so the declaration counts as a test. */
function rustTestModules(code: Code): Span[] {
  if (code.language !== 'rust') return [];
  return code.tokens.flatMap((token, at) => {
    if (token !== 'mod' || !/^tests?$|_tests?$|^tests?_/.test(code.at(at + 1))) return [];
    return [{ name: code.at(at + 1), first: at + 1, last: code.end(at + 2) }];
  });
}

function goMarks(text: string): Suite['marks'] {
  const constraint = /^\/\/(?:go:build| \+build) (.*)/m.exec(text)?.[1]?.trim();
  const marks: Suite['marks'] = [];
  if (constraint) {
    marks.push({
      at: 0,
      label: 'a build constraint',
      condition: constraint,
      owner: '',
      ordinaryWhenNew: true,
    });
  }
  if (/^func TestMain\(/m.test(text) && !/^[^/\n]*(?:\bm\.Run\(|[(, ]m[,)])/m.test(text)) {
    marks.push({ at: 0, label: 'a TestMain that runs no tests', condition: '', owner: '' });
  }
  return marks;
}

function bodyOf(code: Code, { first, last }: Span): string {
  const opening = code.tokens.slice(first, Math.min(last + 1, first + 300));
  const start = opening.findIndex((token) => token === '{' || token === 'INDENT' || token === '=>');
  return code.normalized(first + Math.max(start, 0), first + opening.length - 1).join(' ');
}

function show(code: Code, first: number, last: number): string {
  const tokens = code.tokens.slice(first, Math.min(last + 1, first + 60));
  const spaced = tokens.map((token, at) => {
    if (token.startsWith('"')) return `${token.slice(0, 60)}"`;
    if (/^(?:[=!<>:]=+|=>?|in|is|not)$/.test(token)) return ` ${token} `;
    return /^[,:]$/.test(token) || (/^\w/.test(token) && /^["\w]/.test(tokens[at + 1] ?? '')) ? `${token} ` : token;
  });
  return clip(spaced.join('').replace(/\s+/g, ' ').replaceAll(': : ', '::'), 100);
}
