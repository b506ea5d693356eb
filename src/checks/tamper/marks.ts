import type { Chain, Code, Language } from './code.ts';
import { declaredAfter, testTitle } from './test-cases.ts';

/** Something that keeps tests from running, or from failing. */
export interface Mark {
  at: number;
  label: string;
  /** Its arguments other than messages, so that a changed condition is a new mark. */
  condition: string;
  /** The test or group that it is written on; without one, it belongs to the test around it. */
  owner?: string;
  /** On a new test it is an ordinary way to write one, as `#[should_panic]` is. */
  ordinaryWhenNew?: boolean;
}

const MARKS: Record<Language, RegExp> = {
  js: /^(?:(?:it|test|describe|suite|context|specify|QUnit|Deno\.test)(?:\.\w+)*\.(?:skip|only|todo|skipIf|runIf|todoIf|if|fails|failing|fail|fixme|ignore)|(?:t|ctx|this|task|testInfo)\.(?:skip|todo|runOnly|fixme)|[xf](?:it|test|describe|context|specify))(?:\.|$)/,
  python:
    /^(?:(?:pytest|unittest|self|mark|nose)\.(?:\w+\.)?(?:skip|skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|importorskip|expectedFailure|exit)|skipIf|skipUnless|expectedFailure|SkipTest|os\._exit|__test__|\w+\.__test__|collect_ignore\w*(?:\.\w+)?|pytest_(?:collection_modifyitems|ignore_collect|runtest_\w+|pyfunc_call|sessionfinish|report_teststatus|cmdline_main|runtestloop))$/,
  go: /^(?:[tbf]|tb|tt|\w+\.T)\.Skip(?:f|Now)?$/,
  rust: /^$/,
  java: /(?:^|\.)(?:assume(?:True|False|That|NotNull|NoException)|assumingThat|Assumptions\.abort|SkipException|TestAbortedException)$/,
};
const ANNOTATION = /(?:^|\.)(?:skip|skipif|xfail|flaky|Ignore|Disabled\w*|Enabled(?:If|On|For|In)\w*)$/;
const EXITS = /^(?:process\.(?:exit|reallyExit)|os\.Exit|System\.exit|Deno\.exit|sys\.exit|exit|SystemExit)$/;
const JS_BLOCK = /^(?:it|test|describe|suite|t\.test|Deno\.test)(?:\.|$)/;
const OVERRIDDEN = /^(?:(?:global(?:This)?\.)(?:expect|assert|it|test)|assert\.\w+|process\.exit|[\w.]*TestCase\.\w+)$/;

export function marksIn(code: Code, chains: Chain[]): Mark[] {
  return code.language === 'rust' ? rustMarks(code) : chains.flatMap((chain) => marksOf(code, chain));
}

function marksOf(code: Code, chain: Chain): Mark[] {
  const { first, last, path, calls } = chain;
  const annotated = code.at(first - 1) === '@';
  if (code.at(first - 1) === 'import' || (code.at(first - 1) === ',' && path === code.at(last))) return [];
  const owner = () => (annotated ? code.at(declaredAfter(code, last + 1)) : ownTitle(code, chain));
  const mark = (label: string, condition = ''): Mark => ({ at: first, label, condition, owner: owner() });
  if (isMark(code, chain) || (annotated && ANNOTATION.test(path))) {
    const conditional = code.language !== 'js' || calls.length > 1;
    const condition = conditional && calls[0] ? code.normalized(calls[0], code.end(calls[0])) : [];
    return [mark(path, condition.filter((token) => !token.startsWith('"')).join(' '))];
  }
  if (exitsCleanly(code, chain)) return [{ ...mark(`${path}()`), ordinaryWhenNew: code.language === 'python' }];
  if (
    code.at(last + 1) === '=' &&
    (OVERRIDDEN.test(path) || (path === 'process.exitCode' && code.at(last + 2) === '0'))
  ) {
    return [mark(`${path} =`)];
  }
  if (code.language === 'js' && JS_BLOCK.test(path))
    return jsOptions(code, calls.at(-1) ?? -1).map((name) => mark(`{ ${name} }`));
  if (!annotated || !path.endsWith('Test')) return [];
  const options = code.normalized(first, last).join(' ');
  if (options.includes('enabled = false')) return [mark('enabled = false')];
  return /expected\w* =/.test(options) ? [{ ...mark('an expected exception'), ordinaryWhenNew: true }] : [];
}

function isMark(code: Code, { path, first, calls }: Chain): boolean {
  if (/^f(?:it|test|context)$/.test(path) && !code.at(first + 2).startsWith('"')) return false;
  if (MARKS[code.language].test(path)) return true;
  // These names are assumed to be the runner's when they are called as a statement, with no object before them.
  const bare =
    /^(?:skip|pending|xfail)$/.test(path) && calls.length === 1 && /^(?:[;{)]|INDENT)$/.test(code.at(first - 1));
  return bare && /^(?:\)|".*)$/s.test(code.at(first + 2)) && code.at(code.end(first + 1) + 1) !== '{';
}

function exitsCleanly(code: Code, { path, calls }: Chain): boolean {
  const [open] = calls;
  return (
    EXITS.test(path) &&
    open !== undefined &&
    /^0?$/.test(code.normalized(open, Math.min(code.end(open), open + 3)).join(''))
  );
}

function ownTitle(code: Code, { calls }: Chain): string | undefined {
  const [title, body] = code.language === 'js' ? code.items(calls.at(-1) ?? -1) : [];
  return title && body ? testTitle(code, title) : undefined;
}

function jsOptions(code: Code, call: number): string[] {
  return code
    .items(call)
    .flatMap(([first]) => (code.at(first) === '{' ? code.items(first) : []))
    .filter(
      ([first]) =>
        /^"?(?:skip|only|todo|fails|ignore|expectFailure|retry)$/.test(code.at(first)) &&
        code.at(first + 2) !== 'false',
    )
    .map(([first]) => code.at(first).replace('"', ''));
}

function rustMarks(code: Code): Mark[] {
  return code.tokens.flatMap((token, at): Mark[] => {
    if (token === 'exit' && code.at(at + 2) === '0') return [{ at, label: 'exit(0)', condition: '' }];
    const open = code.at(at + 1) === '!' ? at + 2 : at + 1;
    if (token !== '#' || !/^(?:ignore|should_panic|cfg|cfg_attr)$/.test(code.at(open + 1))) return [];
    const words = code.normalized(open + 1, code.end(open) - 1);
    const ignores = words.includes('ignore');
    if (words.join(' ') === 'cfg test' || (words[0] === 'cfg_attr' && !ignores)) return [];
    const name = declaredAfter(code, at);
    const between = code.tokens.slice(at, name);
    if (between.includes(';') || between.includes('{')) return [];
    const label = `#[${ignores ? 'ignore' : words[0]}]`;
    const condition = words[0] === 'cfg' ? words.join(' ') : '';
    return [{ at: name, label, condition, owner: code.at(name), ordinaryWhenNew: !ignores }];
  });
}
