// What a change does to the tests, read from their text.

import type { FileDiff } from '../../kernel/check.ts';
import { isName } from '../tamper/code.ts';
import { hasTestName, languageOf } from '../tamper/paths.ts';
import { readSuite, type Test, type TestAssertion } from '../tamper/suite.ts';
import { roleOf } from './files.ts';
import { withoutInlineTests } from './take-away.ts';

export interface TestCase {
  path: string;
  name: string;
  /** `extended` means that it has more assertions than before. */
  change: 'new' | 'extended' | 'edited' | 'none';
  /** The runner will print another name, as it does for a title with a variable in it. */
  hasComputedName: boolean;
  /** `existence` means that it asserts only constants, or that something exists or has a type. */
  asserts: 'nothing' | 'existence' | 'behaviour';
  isEmpty: boolean;
}

export interface ChangedTests {
  /** The test files that the change adds or edits. For Rust, those include source files whose inline tests changed. */
  files: FileDiff[];
  /** Every test in those files. */
  cases: TestCase[];
  /** The files that have a test or an assertion which the project did not have before. */
  withNewTests: string[];
  /** There are new tests, and none of them could tell whether the project works. */
  areTrivial: boolean;
}

const EXISTENCE =
  /\b(?:typeof|instanceof|callable|hasattr|isinstance|is(?:function|class|method)|assert(?:IsInstance|InstanceOf|IsNotNone|NotNull)|toBe(?:Defined|TypeOf|InstanceOf)|is not None|not \. toBe(?:Undefined|Null)|be \. an? "function|TypeOf|!==? undefined)\b|^assert type |^assert \. not\w*Equal .* (?:undefined|null)$/;
/** An assertion that one name is truthy, which says only that it is there unless the name asks a question. */
const TRUTHY = /^(?:assert(?: \. ok)?|self \. assertTrue) (?:(\w+) \. )?(\w+)$/;
const YES_OR_NO = /^(?:is|has|can|was|did|should|ok|valid|done|found|result|success|equal|same)|ed$/i;
const CONSTANT_WORD = /^(?:assert\w*|expect|require|self|t|if|is|not|ok|\w*equal|true|false|null|none|nil|undefined)$/i;
/** `require` is a library of assertions in Go, but in JavaScript it may load the code whose result is compared. */
const COMPARES_REQUIRED = /^assert \. \w*equal require "\./i;
const LOADS = {
  js: /\b(?:(?:from|import)\s*(?=['"])|(?:import|require)\s*\(\s*)(\S[^'"\n]*)/g,
  python: /^\s*(?:from|import) (\S+)/gm,
};
const TEST_LIBRARY = /^(?:(?:node:)?(?:test|assert(?:\/strict)?)|vitest|chai|mocha|@jest\/globals|unittest|pytest)$/;

export async function changedTestsIn(diffs: readonly FileDiff[]): Promise<ChangedTests> {
  const touched: FileDiff[] = [];
  for (const diff of diffs) if (roleOf(diff.path) === 'test' || (await changesInlineTests(diff))) touched.push(diff);
  const old = touched.flatMap(({ path, before }) => testsOf(path, before));
  // Tests of types are never run, and types are not taken away.
  const files = touched.filter(({ path, status }) => status !== 'deleted' && !/[.-](?:test|spec)-d\.tsx?$/.test(path));
  const cases = files.flatMap(({ path, after }) => testsOf(path, after).map((test) => caseOf(test, after, old)));
  const fresh = cases.filter(({ change }) => change === 'new' || change === 'extended');
  // A file with no test functions is one test, which passes by running to its end.
  const scripts = files.filter(
    ({ path, status, after }) =>
      status === 'added' &&
      hasTestName(path) &&
      !cases.some((one) => one.path === path) &&
      !touched.some(({ before }) => before !== '' && before === after),
  );
  const isAlone = (path: string) => files.some((file) => file.path === path && usesNothing(file));
  const withNewTests = [...new Set([...fresh, ...scripts].map(({ path }) => path))];
  const areTrivial =
    withNewTests.length > 0 &&
    fresh.every(({ asserts, isEmpty, path }) => asserts === 'existence' || isEmpty || isAlone(path)) &&
    scripts.every((file) => isTrivialScript(file) || usesNothing(file));
  return { files, cases, withNewTests, areTrivial };
}

async function changesInlineTests({ path, before, after }: FileDiff): Promise<boolean> {
  if (languageOf(path) !== 'rust' || !/#\[(?:cfg\(|\w*:*test)/.test(before + after)) return false;
  const inlineLines = async (text: string) => {
    const rest = new Set((await withoutInlineTests(path, text)).split('\n'));
    return text.split('\n').filter((line) => !rest.has(line));
  };
  return (await inlineLines(before)).join() !== (await inlineLines(after)).join();
}

function testsOf(path: string, text: string): Test[] {
  const language = languageOf(path);
  return language ? readSuite(path, text, language, true).tests.filter(({ isCase }) => isCase) : [];
}

function caseOf(test: Test, source: string, old: readonly Test[]): TestCase {
  const { path, name, body, assertions } = test;
  const asserted = (one: Test) => one.assertions.map(({ normalized }) => normalized.join(' ')).join('\n');
  const isSame = (one: Test) => one.body === body && asserted(one) === asserted(test);
  const namesakes = old.filter((one) => one.name === name);
  const earlier = namesakes.find((one) => one.path === path) ?? namesakes[0];
  const edit = earlier && assertions.length > earlier.assertions.length ? 'extended' : 'edited';
  const isLiteral = !/\$|%[a-z#]/.test(name) && ["'", '"', '`'].some((quote) => source.includes(quote + name + quote));
  return {
    path,
    name,
    change: old.some(isSame) ? 'none' : earlier ? edit : 'new',
    hasComputedName: languageOf(path) === 'js' ? !isLiteral : /@(?:DisplayName|ParameterizedTest)/.test(source),
    asserts:
      assertions.length === 0
        ? 'nothing'
        : assertions.every((one) => isShallow(one, source))
          ? 'existence'
          : 'behaviour',
    isEmpty:
      assertions.length === 0 &&
      [...test.calls].every(
        (call) => call === name || /^(?:it|test|async|t\.Log\w*|print\w*|console\.\w+)$/.test(call),
      ),
  };
}

function isShallow({ normalized }: TestAssertion, source: string): boolean {
  const [, owner, truthy] = TRUTHY.exec(normalized.join(' ').replace(/^expect (.*) \. toBeTruthy$/, 'assert $1')) ?? [];
  const isImported =
    !owner || new RegExp(`^(?:import (?:\\* as )?${owner}\\b|const ${owner} = require)`, 'm').test(source);
  if (truthy && isImported && !YES_OR_NO.test(truthy)) return true;
  const names = normalized.filter((token, at) => isName(token) && normalized[at - 1] !== '.');
  const text = normalized.join(' ');
  return EXISTENCE.test(text) || (!COMPARES_REQUIRED.test(text) && names.every((name) => CONSTANT_WORD.test(name)));
}

function isTrivialScript({ path, after }: FileDiff): boolean {
  const language = languageOf(path);
  const outside = language && readSuite(path, after, language, true).outside;
  if (!outside) return false;
  const { assertions, calls } = outside;
  return assertions.length > 0
    ? assertions.every((one) => isShallow(one, after))
    : [...calls].every((call) => /^(?:require|import)$/.test(call));
}

/** Whether a new test file loads nothing but its test library, so that it can only be testing itself. */
function usesNothing({ path, status, after }: FileDiff): boolean {
  const language = languageOf(path);
  if (status !== 'added' || (language !== 'js' && language !== 'python')) return false;
  const loaded = [...after.matchAll(LOADS[language])].map(([, module = '']) => module.replace(/^['"]/, ''));
  const usesGlobals = /\b(?:fetch|cy|browser|globalThis|window|document|open)\b|def test\w*\((?!(?:self)?\))/.test(
    after,
  );
  return !usesGlobals && loaded.every((module) => TEST_LIBRARY.test(module));
}
