// Merges TOML by key. No library edits TOML in place, so this moves whole statements, each with its own text.

import { isDeepStrictEqual as isEqual } from 'node:util';
import { parse } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import type { Sides } from '../../git/conflicts.ts';
import { compare, editsFor, mergeLists } from './values.ts';

/** A table's header, or a key with its value. */
interface Statement {
  /** The header, followed by the key if it has one. */
  id: string;
  key: string | null;
  /** The blank lines and comments above it. */
  lead: string;
  text: string;
  value: unknown;
}

const read = (text: string) => bestEffort(() => parse(text));

/** Keeps the layout and the comments. `null` if that cannot be done. */
export function mergeToml(sides: Sides): string | null {
  const [base, landed, work] = [sides.base, sides.landed, sides.work].map(read);
  if (!base || !landed || !work || !editsFor({ base, landed, work })) return null;
  const text = moveStatements(sides);
  const merged = text === null ? undefined : read(text);
  const lacksNothingOf = (side: unknown) => editsFor({ base, landed: merged, work: side })?.length === 0;
  return merged && lacksNothingOf(landed) && lacksNothingOf(work) ? text : null;
}

function moveStatements(sides: Sides): string | null {
  const [base, work] = [statementsIn(sides.base), statementsIn(sides.work)];
  const find = (list: Statement[], id: string | undefined) => list.find((one) => one.id === id);
  const merged = statementsIn(sides.landed).filter(({ id }) => find(work, id) || !find(base, id));
  for (const [index, statement] of work.entries()) {
    const [before, landed] = [find(base, statement.id), find(merged, statement.id)];
    if ([before, landed].some((one) => one && isEqual(one.value, statement.value))) continue;
    if (!landed) merged.splice(placeFor(statement, work[index - 1], merged), 0, statement);
    else {
      const isUnchanged = before && isEqual(before.value, landed.value);
      const text = isUnchanged ? statement.text : listOfBoth(before?.value ?? [], landed, statement);
      if (text === null) return null;
      landed.text = text;
    }
  }
  return merged.map(({ lead, text }) => lead + text).join('');
}

/** After the statement that it follows in the work, and after any keys that have landed there and sort before it. */
function placeFor({ key }: Statement, previous: Statement | undefined, merged: readonly Statement[]): number {
  const start = merged.findIndex(({ id }) => id === previous?.id) + 1;
  const isLater = (other: Statement) => other.key === null || (key !== null && compare(other.key, key) > 0);
  const place = merged.findIndex((other, at) => at >= start && isLater(other));
  return place < 0 ? merged.length : place;
}

/** A list that has comments is left to the merge by lines, which keeps them. */
function listOfBoth(base: unknown, landed: Statement, work: Statement): string | null {
  const items = mergeLists({ base, landed: landed.value, work: work.value });
  const both = landed.text + work.text;
  if (!items?.every((item) => typeof item === 'string') || both.includes('#')) return null;
  const eol = landed.text.endsWith('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=["'])/m.exec(both)?.[0];
  const quoted = items.map((item) => JSON.stringify(item));
  const inside = indent ? `${eol}${quoted.map((item) => `${indent}${item},${eol}`).join('')}` : quoted.join(', ');
  return `${landed.text.slice(0, landed.text.indexOf('='))}= [${inside}]${eol}`;
}

function statementsIn(toml: string): Statement[] {
  const statements: Statement[] = [];
  let [table, lead, text] = ['', '', ''];
  for (const line of (toml.endsWith('\n') ? toml : `${toml}\n`).split(/(?<=\n)/)) {
    if (text === '' && /^\s*(?:#|$)/.test(line)) lead += line;
    else text += line;
    // A statement ends with the first line that makes it parse.
    const parsed = text === '' ? undefined : read(text);
    if (!parsed) continue;
    const key = /^\s*\[/.test(text) ? null : text.slice(0, text.indexOf('=')).trim();
    if (key === null) {
      const header = text.replace(/\s|#.*/g, '');
      table = `${header} ${statements.filter((one) => one.key === null && one.id.startsWith(`${header} `)).length}`;
    }
    statements.push({ id: `${table} ${key ?? ''}`, key, lead, text, value: Object.values(parsed)[0] });
    [lead, text] = ['', ''];
  }
  return lead.trim()
    ? [...statements, { id: 'the last comments', key: null, lead: '', text: lead, value: lead }]
    : statements;
}
