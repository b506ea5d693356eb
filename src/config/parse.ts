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

/** `null` for a file with nothing in it. */
export function parseSettings<Data>(saved: string, fileName: string, schema: z.ZodMiniType<Data>) {
  refuseOversize('config', fileName, saved.length);
  const json = parseJsonc(saved, fileName);
  if (json.value === undefined) return null;
  const result = schema.safeParse(json.value);
  if (!result.success) throw invalid(json, fileName, problemIn(result.error.issues));
  return { json, values: result.data };
}

/** The settings in a config file's text. */
export function parseConfig(saved: string, fileName: string): Values {
  const parsed = parseSettings(saved, fileName, fileSchema);
  if (!parsed) return {};
  const { json } = parsed;
  const values = parsed.values as Values;
  const names = engineNames(values.engines);
  const unknown = unknownEngine(values, names);
  if (unknown) throw invalid(json, fileName, { ...unknown, isUnknownKey: false });
  // Only now can the name of one of the file's own engines be told from that of a model.
  const spelled = (json.value as { fallback?: unknown[] }).fallback;
  const fallback = values.fallback?.map((to, at) =>
    typeof spelled?.[at] === 'string' ? fallbackFrom(spelled[at].trim(), names) : to,
  );
  return fallback ? { ...values, fallback } : values;
}
