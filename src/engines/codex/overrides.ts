import { isRecord } from '../../formats/json.ts';

/** `-c` arguments for Codex's config keys. A key without a value is left out. */
export function overrides(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === null || value === undefined ? [] : ['-c', `${key}=${inlineToml(value)}`],
  );
}

/** Strings, booleans and lists of them have the same syntax in TOML and JSON. */
function inlineToml(value: unknown): string {
  if (!isRecord(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`);
  return `{${pairs.join(',')}}`;
}
