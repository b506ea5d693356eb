import { type Field, type FieldName, isProse } from './fields.ts';
import { rendered } from './match.ts';
import type { Box } from './outline.ts';
import { missingFrom } from './pair.ts';
import type { Plan } from './parse.ts';
import { excerptOf, type Rewrite } from './rewrite.ts';

/** The fields that park a task. */
export const REASONS: readonly FieldName[] = ['blocked', 'question'];

export function fieldsNamed(box: Box | undefined, ...names: FieldName[]): Field[] {
  return box?.fields.filter((field) => names.includes(field.name)) ?? [];
}

function meaningOf({ name, values, fault }: Field): string {
  const text = values.join('\n');
  return `${name}:${isProse(name) ? rendered(text) : text}${fault ?? ''}`;
}

export function sameFields(some: Field[], others: Field[]): boolean {
  return some.length === others.length && some.every((field, at) => isSame(field, others[at]));
}

/** A field that was not read again keeps its very values. */
function isSame(field: Field, other: Field | undefined): boolean {
  return other !== undefined && (field.values === other.values || meaningOf(field) === meaningOf(other));
}

/** The fields that are left when each of `known` has taken away one like it. */
export function fieldsBeyond(fields: Field[], known: Field[]): Field[] {
  return missingFrom(known, fields, meaningOf);
}

export function fieldLines(plan: Plan, fields: Field[]): string[] {
  return fields.flatMap((field) => excerptOf(plan, field));
}

/** Writes `lines` in place of some fields of a task. */
export function swapFields(rewrite: Rewrite, box: Box, fields: Field[], lines: string[]): void {
  for (const field of fields) rewrite.remove(field);
  if (lines.length > 0) rewrite.append(box, lines, fields[0]?.line);
}
