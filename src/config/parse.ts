import { findNodeAtLocation, getNodeValue, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type * as z from 'zod/mini';
import { refuseOversize } from '../documents/limits.ts';
import { lineAt, plainText } from '../documents/text.ts';
import { UserError } from '../errors.ts';
import { engineNames, unknownEngine } from './engines.ts';
import { type Path, problemIn, quoted } from './problem.ts';
import { fallbackFrom, fileSchema, type Values } from './schema.ts';

const MAX_DEPTH = 20;
const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'Put keys and text in straight double quotes, start comments with //, and save the file as UTF-8.',
  InvalidEscapeCharacter: 'Write each backslash as \\\\, or use / in paths.',
  UnexpectedEndOfString: 'Close the text with " on the same line.',
  CommaExpected: 'Add a comma after the value before it.',
};

/** Refuses what is not JSON, and a repeated key, of which a parser would silently keep the last. */
function checkSyntax(text: string, fileName: string): void {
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
    if (earlier === undefined) return;
    throw refusal(offset, `${quoted(key)} is already set on line ${lineAt(text, earlier)}`, 'Keep one of the two.');
  };
  const onError = (code: Parameters<typeof printParseErrorCode>[0], offset: number) => {
    const kind = printParseErrorCode(code);
    const words = kind.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw refusal(
      offset,
      `not valid JSON (${words})`,
      SYNTAX_FIXES[kind] ?? 'Mend the JSON at or just above that line.',
    );
  };
  const nesting = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave };
  visit(text, { ...nesting, onObjectProperty, onError }, LENIENT);
}

function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return path.length === 0 ? 'the config' : quoted(steps.join('').replace(/^\./, ''));
}

function invalid(text: string, fileName: string, tree: Node, problem: ReturnType<typeof problemIn>): UserError {
  const node = findNodeAtLocation(tree, problem.path);
  const { offset } = node ?? findNodeAtLocation(tree, problem.path.slice(0, -1)) ?? tree;
  const wrongValue = node ? `cannot be ${quoted(getNodeValue(node))}` : 'is missing';
  const fault = problem.isUnknownKey ? 'is an unknown key' : wrongValue;
  return new UserError(`${fileName}:${lineAt(text, offset)}: ${nameOf(problem.path)} ${fault}.`, problem.advice);
}

/** JSON, in which comments and trailing commas are allowed. `null` for a file with nothing in it. */
export function parseSettings<Data>(saved: string, fileName: string, schema: z.ZodMiniType<Data>) {
  refuseOversize('config', fileName, saved.length);
  const text = plainText(saved);
  checkSyntax(text, fileName);
  const tree = parseTree(text, [], LENIENT);
  if (!tree) return null;
  const result = schema.safeParse(getNodeValue(tree));
  if (!result.success) throw invalid(text, fileName, tree, problemIn(result.error.issues));
  return { text, tree, values: result.data };
}

/** The settings in a config file's text. */
export function parseConfig(saved: string, fileName: string): Values {
  const parsed = parseSettings(saved, fileName, fileSchema);
  if (!parsed) return {};
  const { text, tree } = parsed;
  const values = parsed.values as Values;
  const names = engineNames(values.engines);
  const unknown = unknownEngine(values, names);
  if (unknown) throw invalid(text, fileName, tree, { ...unknown, isUnknownKey: false });
  // Only now can the name of one of the file's own engines be told from that of a model.
  const spelled = (getNodeValue(tree) as { fallback?: unknown[] }).fallback;
  const fallback = values.fallback?.map((to, at) =>
    typeof spelled?.[at] === 'string' ? fallbackFrom(spelled[at].trim(), names) : to,
  );
  return fallback ? { ...values, fallback } : values;
}
