// Settings from flags and from environment variables.

import * as z from 'zod/mini';
import { UserError } from '../errors.ts';
import { quoted } from '../formats/json.ts';
import { nearest } from '../formats/nearest.ts';
import { flagFor } from '../formats/wording.ts';
import type { Environment } from '../system/command.ts';
import { type Field, fields, type Key, type Values } from './schema.ts';

const PREFIX = 'VRALPHY_';

/** The settings that a flag or a variable can set. Lists and objects are set in the file only. */
export const scalarFields = fields.filter((field) => typeof field.default !== 'object');

export function flagOf(key: Key): string {
  return flagFor(fields.find((field) => field.key === key)?.option ?? key);
}

export function variableOf(key: Key): string {
  return PREFIX + key.replace(/[A-Z]/g, '_$&').toUpperCase();
}

/** Parses what was given for the flag or variable `name`, and refuses it by that name. */
export function validated<Value>(name: string, given: unknown, schema: z.ZodMiniType<Value>): Value {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  throw new UserError(`${name} cannot be ${quoted(given)}.`, `It must be ${result.error.issues[0]?.message}.`);
}

function valueOf(field: Field, name: string, given: unknown): unknown {
  const isSwitch = typeof field.default === 'boolean' && typeof given === 'string';
  return isSwitch ? validated(name, given.trim(), z.stringbool('true or false')) : validated(name, given, field.schema);
}

/** When a flag is given no value, commander takes the next flag as its value. */
export function refuseFlagAsValue(flag: string, given: unknown): void {
  if (typeof given !== 'string' || !/^--?[a-z]/i.test(given)) return;
  throw new UserError(
    `${flag} requires a value, and ${quoted(given)} is another flag.`,
    `Put a value right after ${flag}.`,
  );
}

export function valuesFromFlags(flags: Record<string, unknown>): Values {
  const entries = scalarFields.flatMap((field) => {
    const given = flags[field.option ?? field.key];
    if (given === undefined) return [];
    refuseFlagAsValue(flagOf(field.key), given);
    return [[field.key, valueOf(field, flagOf(field.key), given)] as const];
  });
  return Object.fromEntries(entries);
}

export function valuesFromVariables(env: Environment): Values {
  const entries = scalarFields.flatMap((field) => {
    const given = env[variableOf(field.key)];
    return given?.trim() ? [[field.key, valueOf(field, variableOf(field.key), given)] as const] : [];
  });
  return Object.fromEntries(entries);
}

/** Without a warning, a limit in a misspelt variable would silently not apply. */
export function misspeltVariableWarnings(env: Environment): string[] {
  const keys = fields.map(({ key }) => key);
  return Object.keys(env).flatMap((name) => {
    if (!name.startsWith(PREFIX) || !env[name] || scalarFields.some(({ key }) => variableOf(key) === name)) return [];
    const meant = nearest(name.slice(PREFIX.length), keys);
    if (!meant) return [];
    const scalar = scalarFields.find(({ key }) => key === meant);
    const advice = scalar ? `Did you mean ${variableOf(scalar.key)}?` : `Set "${meant}" in the config file.`;
    return [`${name} is ignored. ${advice}`];
  });
}
