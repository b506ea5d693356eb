import { type Chain, type Code, chainAt } from './code.ts';

/** The tokens of something that a test requires: an assertion, an expected value or a row of cases. */
export interface Assertion {
  first: number;
  last: number;
}

const ASSERTS =
  /(?:^|\.)(?:(?:debug_|prop_)?assert\w*|expect(?:TypeOf|Type|Error)?|should|raises|warns|andExpect)(?:\.|$)|^(?:require|is|c|g)\.[A-Z]|^t\.(?:is|not|true|false|truthy|falsy|ok|notOk|same|match|like|regex|plan|snapshot|\w*(?:[eE]quals?|[tT]hrows\w*)|rejects)$|^(?:ok|equal|(?:not|deep|strict)\w*Equal|throws|rejects|match)$/;
/** A project's own assertion helpers. They count only when called as a statement. */
const HELPER = /(?:^|\.)(?:check|verify|expect|require)[A-Z_]|^(?:check|verify)(?:\.|$)/;
const IN_EXPRESSION = /^(?:[=(,[:!+?&|]|:=|=>|[=!]==?|return|if)$/;
const DECLARES = /^(?:func|function|def|fn|void|import|const|let|var|static|use)$/;
const FAILS =
  /^(?:throw|raise|panic|fail|\w+\.(?:Error|Fatal|Fail)(?:f|Now)?|(?:pytest|self|assert|t)\.fail|(?:process|sys)\.exit)$/;
const EXPECTED_VALUE = /^(?:want|expected)(?:[A-Z_]\w*)?$|^EXPECTED/;
const TABLE_NAME = /^(?:\w*[cC]ases|\w*CASES|tests|table|scenarios)$/;
const TABLE_CALL = /\.(?:each|for|parametrize)$|^(?:CsvSource|ValueSource)$/;

export function assertionsIn(code: Code, chains: Chain[]): Assertion[] {
  const found: Assertion[] = [];
  let covered = -1;
  for (const chain of chains) {
    if (chain.first <= covered) continue;
    const rows = rowsAt(code, chain);
    const assertion = rows.length > 0 ? null : assertionAt(code, chain);
    for (const [first, last] of rows) found.push({ first, last });
    if (assertion) found.push(assertion);
    covered = assertion?.last ?? rows.at(-1)?.[1] ?? covered;
  }
  return found;
}

/** For an `if` that does nothing but fail the test, the start of its block. */
export function failingBlock(code: Code, keyword: number): number | null {
  const block = blockAfter(code, keyword);
  const first = /^(?:\{|INDENT)$/.test(code.at(block)) ? block + 1 : block;
  return block >= 0 && FAILS.test(chainAt(code, first).path) && code.at(first + 4) !== '0' ? block : null;
}

/** Where the body of an `if`, a `try` or the like starts. */
export function blockAfter(code: Code, keyword: number): number {
  if (code.language === 'python')
    return code.at(code.find(keyword, 'INDENT', ';')) === ';'
      ? code.find(keyword, ':') + 1 || -1
      : code.find(keyword, 'INDENT');
  if (code.language === 'go' || code.language === 'rust') return code.find(keyword, '{');
  return code.at(keyword + 1) === '(' ? code.end(keyword + 1) + 1 : keyword + 1;
}

function assertionAt(code: Code, { first, last, path, calls }: Chain): Assertion | null {
  const before = code.at(first - 1);
  if (path === 'if') {
    const block = failingBlock(code, first);
    return block === null ? null : { first, last: block - 1 };
  }
  if (code.language === 'python' && code.at(first) === 'assert') {
    const end = code.find(first, ';', ',');
    return { first, last: end < 0 ? last : end - 1 };
  }
  if (EXPECTED_VALUE.test(path) && /^(?::?=|:)$/.test(code.at(last + 1)) && isLiteral(code.at(last + 2))) {
    return { first: last + 2, last: chainAt(code, code.at(last + 2) === '-' ? last + 3 : last + 2).last };
  }
  if (DECLARES.test(before) || (calls.length === 0 && !path.includes('.should.'))) return null;
  // Rust's `expect` unwraps a value, and the `match` of any language but JavaScript is a keyword.
  if (code.language !== 'js' && (path === 'match' || path === 'ok' || path.includes('.expect'))) {
    return /assert|andExpect/.test(path) ? { first, last } : null;
  }
  return ASSERTS.test(path) || (HELPER.test(path) && !IN_EXPRESSION.test(before)) ? { first, last } : null;
}

function isLiteral(token: string): boolean {
  return /^(?:["\d[{-]|(?:true|false|null|nil|none)$)/i.test(token);
}

function rowsAt(code: Code, { first, last, path, calls }: Chain): [number, number][] {
  if (path === 'struct' && code.at(code.end(first + 1) + 1) === '{') return code.items(code.end(first + 1) + 1);
  if (TABLE_NAME.test(path) && code.at(last + 1) === '=' && code.at(last + 2) === '[') return code.items(last + 2);
  if (!TABLE_CALL.test(path) || calls[0] === undefined) return [];
  const table = code.find(calls[0] + 1, '[', '{');
  return table < 0 ? [] : code.items(table);
}
