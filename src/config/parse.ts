import type * as z from 'zod/mini';
import { UserError } from '../errors.ts';
import { quoted, valueAt } from '../formats/json.ts';
import { type Jsonc, parseJsonc } from '../formats/jsonc.ts';
import { refuseOversize } from '../formats/limits.ts';
import { engineNames, unknownEngine } from './engines.ts';
import { type Path, problemIn } from './problem.ts';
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
