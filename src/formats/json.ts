import { bestEffort } from '../errors.ts';
import { clip } from './text.ts';

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  return bestEffort(() => JSON.parse(text));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of a JSON object, or `{}` for any other text. */
export function parseRecord(text: string): Record<string, unknown> {
  const value = parseJson(text);
  return isRecord(value) ? value : {};
}

/** JSON in which every string has been through `edit`. */
export function jsonWith(edit: (text: string) => string, value: unknown, indent?: number): string {
  return JSON.stringify(value, (_, part) => (typeof part === 'string' ? edit(part) : part), indent);
}

export function valueAt(value: unknown, ...path: PropertyKey[]): unknown {
  const has = (inner: unknown, key: PropertyKey) => typeof inner === 'object' && Object.hasOwn(inner ?? {}, key);
  return path.reduce((inner, key) => (has(inner, key) ? Reflect.get(Object(inner), key) : undefined), value);
}

// Other programs add, drop and retype fields between versions, so a field of the wrong type reads as an absent one.

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export function numberAt(value: unknown, ...path: string[]): number | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'number' && Number.isFinite(found) && found >= 0 ? found : undefined;
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}

export function recordAt(value: unknown, ...path: string[]): Record<string, unknown> {
  const found = valueAt(value, ...path);
  return isRecord(found) ? found : {};
}

/** A value as a message quotes it. URLs are cut short, since a webhook's URL is a secret. */
export function quoted(value: unknown): string {
  return clip(JSON.stringify(value).replace(/(https?:\/\/)[^\s"\\]+/gi, '$1…'), 60);
}
