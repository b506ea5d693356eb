// Reads which tests failed in a run, and why, from what the runner prints. The readers in ../results/ cannot serve: they
// give no reasons, and give up on a run that a crash has cut short.

import { posix } from 'node:path';
import { countIn } from '../results/count.ts';
import { isFileName } from '../results/report.ts';

export interface TestFailure {
  /** Empty for a command that names no tests. */
  name: string;
  /** A `crash` is an error other than a failed assertion. `unrelated` is one that any test would have had. */
  kind: 'assertion' | 'crash' | 'unrelated';
  /** The line that shows why it is unrelated. */
  sign: string;
}

/** The line with which each runner starts its account of one failure. The group is the test's name. */
const HEADERS = [
  /^\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.*)/i,
  /^\s*✖ (.*) \([\d.]+m?s\)$/,
  /^ FAIL {2}(.*)/,
  /^ {2}● (?!Console$)(.*)/,
  /^(?: {2})?\d+\) (.*)/,
  /^_+ (\S*[^_ ].*?) _+$/,
  /^FAILED \S+?::(\S+)/,
  /^(?:FAIL|ERROR): (\w+ \([\w.]+\))/,
  /^\s*--- FAIL: (\S+)/,
  /^---- (.*) stdout ----$/,
  /^(?:\[ERROR\] )?(?!Tests run|\[)(\S.*?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
  /^(\S.* > .*) FAILED$/,
];
const END =
  /^\s*(?:# Subtest|ok \d+|1\.\.\d|[✔▶ℹ] |test at )|^(?:={3,} \w|failures:$|Ran \d+ test|\[INFO\] Results|-+ Captured)/;
/** Source code that the runner quotes. */
const QUOTED = /^\s*>?\s*\d+ ?\|/;
const NOT_A_TEST =
  /^Test suite failed to run|^ERROR (?:collecting|at (?:setup|teardown))|_FailedTest|\[ \S+ \]$|^(?:setUp|tearDown)(?:Class|Module)|"(?:before|after) \w+" hook|initializationError/;
const UNRELATED = new RegExp(
  [
    'Cannot find (?:module|package)|MODULE_NOT_FOUND|Failed to (?:resolve|load)|does not provide an export|Transform failed',
    String.raw`\b(?:Reference|Name|Import|ModuleNotFound|UnboundLocal|Indentation|Load|NoMethod|NoClassDefFound|NoSuchMethod|ExceptionInInitializer)Error\b(?::|$| at )`,
    String.raw`name: 'ReferenceError'|\bSyntaxError: (?!.*JSON)|module '[\w.]+' has no attribute|is not a constructor|unexpected keyword argument`,
    String.raw`error TS\d+|error\[E\d+\]|could(?: not|n't) compile|\[(?:build|setup) failed\]|COMPILATION ERROR|Compilation failed`,
    String.raw`:\d+(?::\d+)?: (?:fatal )?error:|undefined reference|undefined (?:method|function|local variable)|Call to undefined|Unresolved reference|error CS\d+`,
    String.raw`: (?:command )?not found$|Missing script|No rule to make target|EADDRINUSE|[Aa]ddress already in use`,
    String.raw`[Tt]imed out|Timeout of \d|Exceeded timeout|testTimeoutFailure|TimeoutExpired|Timeout >|ETIMEDOUT|cancelledByParent|hookFailed`,
    String.raw`^\W*(?:\w*Error: |error: '|panic: |E +)?(?:[Nn]ot (?:yet )?implemented|NotImplementedError)`,
  ].join('|'),
);
const ASSERTION =
  /Assertion|ERR_ASSERTION|\bassert(?:ion)?\b|\bexpect\(|\bExpected\b|\bexpected:|ComparisonFailure|DID NOT RAISE|\bFailure\b|did not panic/;
const CRASH = /(?:Error|Exception)\b|^panic: |panicked at/;
/** Frames which show that the crash came before any test: as a file was loaded, or in a hook. */
const LOADING =
  /\bModuleJob\.run|at (?:async )?(?:SuiteContext|TestHook)\.|\bModule\._compile|, in <module>$|: in <module>$/;
const NO_TESTS =
  /\[no tests to run\]|\[no test files\]|^No tests? (?:files )?(?:found|to run|were executed)|no tests ran|^Tests are skipped/;
const MOST_LINES_EACH = 300;

/** Folds the output of one command. */
export class FailureReader {
  /** How many tests the runner says that it ran, or `null` if no known runner spoke. */
  testCount: number | null = null;
  readonly #blocks: { name: string; header: string; lines: string[] }[] = [];
  readonly #all: string[] = [];
  #isInBlock = false;

  read(fullLine: string): void {
    const line = structuredClone(fullLine.slice(0, 500));
    const count = /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*no tests)/.test(line) ? 1 : ranIn(line);
    if (count !== null) this.testCount = (this.testCount ?? 0) + count;
    if (this.#all.push(line) > 2 * MOST_LINES_EACH) this.#all.splice(MOST_LINES_EACH, 1);
    const name = HEADERS.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
    const block = this.#blocks.at(-1);
    if (name) this.#blocks.push({ name, header: line, lines: [] });
    else if (END.test(line)) this.#isInBlock = false;
    else if (block && this.#isInBlock && block.lines.length < MOST_LINES_EACH && !QUOTED.test(line))
      block.lines.push(line);
    this.#isInBlock ||= name !== undefined;
  }

  /** Each test that failed, with all that the runner said of it. A group of tests is left out. */
  accounts(): { name: string; text: string }[] {
    return this.#blocks.flatMap(({ name, header, lines }, at) => {
      if (lines.some((line) => line.includes('subtestsFailed'))) return [];
      const title = this.#failureAt(at, () => undefined)?.name ?? name;
      return { name: title, text: [header, ...lines].join('\n') };
    });
  }

  /** For a command that failed. `removed` are the files that were taken away whole. */
  failures(removed: readonly string[]): TestFailure[] {
    const isMissing = (line: string) =>
      /ENOENT|No such file|FileNotFound|NoSuchFile|can(?:'t|not) open/i.test(line) &&
      removed.some((path) => line.includes(posix.basename(path)));
    const signIn = (lines: readonly string[]) => lines.find((line) => UNRELATED.test(line) || isMissing(line));
    const named = this.#blocks.flatMap((_, at) => this.#failureAt(at, signIn) ?? []);
    // A runner may report one test twice, and only once with its reason.
    const unrelated = named.filter(({ kind }) => kind === 'unrelated');
    if (named.length > 0)
      return named.filter((one) => one.kind === 'unrelated' || !unrelated.some(({ name }) => name === one.name));

    const sign = signIn(this.#all);
    if (sign) return [{ name: '', kind: 'unrelated', sign }];
    // A runner that names no failure has failed for something else, such as coverage.
    if (this.testCount !== null && !this.#all.some((line) => /^(?:FAIL|error|panic)\b/.test(line))) return [];
    const crash = this.#all.some((line) => ASSERTION.test(line))
      ? undefined
      : this.#all.find((line) => CRASH.test(line) || /^FAIL\s|BUILD FAIL|^error: /.test(line));
    return [{ name: '', kind: crash ? 'unrelated' : 'assertion', sign: crash ?? '' }];
  }

  #failureAt(at: number, signIn: (lines: readonly string[]) => string | undefined): TestFailure | null {
    const { name = '', header = '' } = this.#blocks[at] ?? {};
    // vitest lists the tests that failed in one way, and then gives the reason once.
    const told = header.startsWith(' FAIL')
      ? this.#blocks.slice(at).find((one) => one.lines.length > 0)
      : this.#blocks[at];
    const all = told?.lines ?? [];
    // mocha writes a test's name over several lines.
    const titleEnd =
      /^ {2}\d+\)/.test(header) && !header.endsWith(':') ? all.findIndex((line) => /^ {5,}\S.*:$/.test(line)) + 1 : 0;
    const title = [name, ...all.slice(0, titleEnd)]
      .map((part) => part.trim())
      .join(' ')
      .replace(/:$/, '')
      .replace(/^\w+::(?=test)|^\w+\.(?=test)/, '');
    // pytest quotes the test's source, and marks the error's own lines.
    const isPytest = header.startsWith('_');
    const lines = isPytest ? all.filter((line) => line.startsWith('E ') || LOADING.test(line)) : all.slice(titleEnd);
    const said = header.startsWith('FAILED') ? [header.replace(/^\S+ \S+/, '')] : lines;
    if (said.some((line) => line.includes('subtestsFailed'))) return null;

    const isAssertion = said.some((line) => ASSERTION.test(line) && !/^\s+at |^ {4}(?:self\.)?assert/.test(line));
    const crash = said.find((line) => CRASH.test(line));
    const isLoading = !isAssertion && said.some((line) => LOADING.test(line));
    const isFile = isFileName(title) || NOT_A_TEST.test(title);
    // A file with no test functions is a test too, but its own assertion is printed outside of its block.
    if (isFileName(title) && !signIn(this.#all) && this.#all.some((line) => line.includes('ERR_ASSERTION')))
      return { name: title, kind: 'assertion', sign: '' };
    const sign =
      signIn(said) ?? (isFile || isLoading ? (signIn(this.#all) ?? crash ?? `${title} did not load`) : undefined);
    if (sign) return { name: title, kind: 'unrelated', sign };
    if (isAssertion || crash) return { name: title, kind: isAssertion ? 'assertion' : 'crash', sign: '' };
    // These lines also stand for a group of tests, or come before the reason.
    const isMention = /^\s*(?:✖|\d+\))|^FAILED/.test(header);
    return isMention ? null : { name: title, kind: 'assertion', sign: '' };
  }
}

/** Skipped tests do not count. */
function ranIn(line: string): number | null {
  if (NO_TESTS.test(line)) return 0;
  const passed = /^[#ℹ] (?:pass|fail) (\d+)$|^OK \((\d+) tests?\)|^(\d+) examples?,/.exec(line);
  if (passed) return Number(passed.slice(1).find(Boolean));
  if (/^> Task \S*:test$|^:(?:\S*:)?test$/.test(line)) return 1;
  const count = /^[#ℹ] tests/.test(line) ? null : countIn(line);
  const skipped = /(\d+) (?:skipped|ignored|pending)|Skipped: (\d+)/.exec(line)?.slice(1).find(Boolean);
  return count === null ? null : count - Number(skipped ?? 0);
}
