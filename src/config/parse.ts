import type * as z from 'zod/mini';
import { UserError } from '../errors.ts';
import { quoted, valueAt } from '../formats/json.ts';
import { type Jsonc, parseJsonc } from '../formats/jsonc.ts';
import { refuseOversize } from '../formats/limits.ts';
import { engineNames, unknownEngine } from './engines.ts';
import { fallbackFrom, fileSchema, type Values } from './schema.ts';

function keyName(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return path.length === 0 ? 'the config' : quoted(steps.join('').replace(/^\./, ''));
}

function invalid(
  json: Jsonc,
  fileName: string,
  { path, isUnknownKey, advice }: ReturnType<typeof problemIn>,
): UserError {
  const given = valueAt(json.value, ...path);
  const fault = isUnknownKey ? 'is an unknown key' : given === undefined ? 'is missing' : `cannot be ${quoted(given)}`;
  return new UserError(`${fileName}:${json.lineOf(path)}: ${keyName(path)} ${fault}.`, advice);
}

/** Parses and validates a file of JSON with comments. `null` for an empty file. */
export function parseSettings<Data>(raw: string, fileName: string, schema: z.ZodMiniType<Data>) {
  refuseOversize('config', fileName, raw.length);
  const json = parseJsonc(raw, fileName);
  if (json.value === undefined) return null;
  const result = schema.safeParse(json.value);
  if (!result.success) throw invalid(json, fileName, problemIn(result.error.issues));
  return { json, values: result.data };
}

/** The settings in a config file's text. */
export function parseConfig(raw: string, fileName: string): Values {
  const parsed = parseSettings(raw, fileName, fileSchema);
  if (!parsed) return {};
  const { json } = parsed;
  const values = parsed.values as Values;
  const names = engineNames(values.engines);
  const unknown = unknownEngine(values, names);
  if (unknown) throw invalid(json, fileName, { ...unknown, isUnknownKey: false });
  // The schema knows only the shipped engines, so it took the names of the file's own engines for models.
  const written = (json.value as { fallback?: unknown[] }).fallback;
  const fallback = values.fallback?.map((to, at) =>
    typeof written?.[at] === 'string' ? fallbackFrom(written[at].trim(), names) : to,
  );
  return fallback ? { ...values, fallback } : values;
}

type Issue = z.core.$ZodIssue;
type Path = (string | number)[];

/** Where a value may take several forms, picks the problem of the form that has the value's type. */
function innermost(issue: Issue): Issue {
  if (issue.code !== 'invalid_union') return issue;
  const meant = issue.errors.find(([first]) => first?.code !== 'invalid_type' || first.path.length > 0);
  const inner = meant && firstOf(meant);
  return inner ? { ...inner, path: [...issue.path, ...inner.path] } : issue;
}

/** An unknown key goes first: it is often the misspelling that explains a missing one. */
function firstOf(issues: Issue[]): Issue | undefined {
  const first = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  return first && innermost(first);
}

/** The one thing to tell the user about a config that did not validate, and where it is. */
export function problemIn(issues: Issue[]): { path: Path; isUnknownKey: boolean; advice: string } {
  const issue = firstOf(issues);
  const path = (issue?.path ?? []).filter((step) => typeof step !== 'symbol');
  return issue?.code === 'unrecognized_keys'
    ? { path: [...path, ...issue.keys.slice(0, 1)], isUnknownKey: true, advice: issue.message }
    : { path, isUnknownKey: false, advice: `It must be ${issue?.message}.` };
}
