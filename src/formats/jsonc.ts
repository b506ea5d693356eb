import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { UserError } from '../errors.ts';
import { quoted } from './json.ts';
import { lineAt, plainText } from './text.ts';

const MAX_DEPTH = 20;
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put keys and text in straight double quotes, start comments with //, and save the file as UTF-8.',
  InvalidEscapeCharacter: 'Write each backslash as \\\\, or use / in paths.',
  UnexpectedEndOfString: 'Close the text with " on the same line.',
  CommaExpected: 'Add a comma after the value before it.',
};

export interface Jsonc {
  /** `undefined` for a file with nothing in it. */
  value: unknown;
  /** The line of a value or, when it is absent, of its parent. */
  lineOf: (path: (string | number)[]) => number;
}

/** JSON with comments and trailing commas. A repeated key is refused, since a parser would silently keep the last. */
export function parseJsonc(raw: string, fileName: string, { mayRepeatKeys = false } = {}): Jsonc {
  const text = plainText(raw);
  checkSyntax(text, fileName, mayRepeatKeys);
  const tree = parseTree(text, [], LENIENT);
  const nodeAt = (path: (string | number)[]) => tree && findNodeAtLocation(tree, path);
  return {
    value: tree && getNodeValue(tree),
    lineOf: (path) => lineAt(text, (nodeAt(path) ?? nodeAt(path.slice(0, -1)) ?? tree)?.offset ?? 0),
  };
}

function checkSyntax(text: string, fileName: string, mayRepeatKeys: boolean): void {
  const refusal = (offset: number, problem: string, fix: string) =>
    new UserError(`${fileName}:${lineAt(text, offset)}: ${problem}.`, fix);
  const open: Map<string, number>[] = [];
  const enter = (offset: number) => {
    if (open.push(new Map()) <= MAX_DEPTH) return;
    throw refusal(offset, `nested more than ${MAX_DEPTH} levels deep`, 'Remove the extra brackets.');
  };
  const leave = () => void open.pop();
  const onObjectProperty = (key: string, offset: number) => {
    const earlier = open.at(-1)?.get(key);
    open.at(-1)?.set(key, offset);
    if (earlier === undefined || mayRepeatKeys) return;
    throw refusal(offset, `${quoted(key)} is already set on line ${lineAt(text, earlier)}`, 'Keep one of the two.');
  };
  const onError = (code: Parameters<typeof printParseErrorCode>[0], offset: number) => {
    const kind = printParseErrorCode(code);
    const words = kind.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw refusal(
      offset,
      `not valid JSON (${words})`,
      SYNTAX_FIXES[kind] ?? 'Fix the JSON at or just above that line.',
    );
  };
  const nesting = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave };
  visit(text, { ...nesting, onObjectProperty, onError }, LENIENT);
}
