import { readCommands } from './commands.ts';
import { readHead } from './head.ts';
import { depthBelow, isNested, type Line, type LineRange, lineContent } from './lines.ts';
import { LONGEST_RANGE, namesSpec, readIds } from './references.ts';

export type FieldName = 'spec' | 'after' | 'check' | 'blocked' | 'question' | 'answer' | 'doubt' | 'dispute';

export interface Field extends LineRange {
  name: FieldName;
  /** Commands for `check`, ids for `after`, and text for the others. Empty if the field has a fault. */
  values: string[];
  /** Why the field cannot be used, as a message for the user. */
  fault: string | null;
}

const KEY =
  /^([*_`]{0,3})(specs?|after|checks?|blocked|question|answer|(?:doubt|dispute)s?(?: #?\d{1,2})?)([*_`]{0,3})\s?[:：]/i;
const NOTHING = /^[*_(]{0,3}(?:none|no|nothing|false|n\/a|tbd|[-–—])[.*_)]{0,4}$/i;
const LONGEST_REFERENCE = 8000;
export const NO_REASON = 'no reason given';

/** Markdown has no such bullets, so the line counts as text and still starts with one. */
const OTHER_BULLET = /^[•◦▪●‣·–—]\s*/;

export function readKey(line: string): { name: FieldName; value: string } | null {
  const content = line.replace(OTHER_BULLET, '');
  const key = KEY.exec(content);
  if (!key) return null;
  const [whole, opening = '', word = '', closing] = key;
  let value = content.slice(whole.length);
  if (opening && !closing) {
    if (value.startsWith(opening)) value = value.slice(opening.length);
    else if (value.endsWith(opening)) value = value.slice(0, -opening.length);
  }
  return { name: word.toLowerCase().replace(/s?(?: .*)?$/, '') as FieldName, value: value.trim() };
}

export function saysNothing(value: string): boolean {
  return NOTHING.test(value);
}

/** Whether the field parks its task. */
export function isReason(name: FieldName): boolean {
  return name === 'blocked' || name === 'question';
}

/** Whether the field is a builder's remark on its work, which leaves the task's state as it is. */
export function isRemark(name: FieldName): boolean {
  return name === 'doubt' || name === 'dispute';
}

/** Whether the field's value is free text, and not commands, ids or paths. */
export function isProse(name: FieldName): boolean {
  return isReason(name) || isRemark(name) || name === 'answer';
}

/** Reads the field that starts at a line. Returns `null` for a note, even one that starts with a field's name. */
export function readField(lines: Line[], at: number): Field | null {
  const line = lines[at];
  const key = line && readKey(lineContent(line));
  if (!key) return null;
  const { name, value } = key;
  const field: Field = { name, line: at, end: at + 1, values: [], fault: null };
  if (isRemark(name)) return readRemarks(lines, field, value);
  if (name !== 'answer' && saysNothing(value)) return null;
  const isText = isProse(name);
  const wraps = isText || value.split('`').length === 2;
  // "Before:" and "After:" often introduce code.
  const fenced = value === '' && (isText || name === 'check') ? fenceBelow(lines, at) : null;
  if (fenced?.text) return { ...field, end: fenced.end, values: [fenced.text] };
  const more = value === '' || wraps ? linesBelow(lines, at, value === '') : [];
  field.end += more.length;
  const parts = wraps ? [[value, ...more].join(' ').trim()] : [value, ...more].filter(Boolean);
  if (isText) field.values = [parts[0] || (name === 'blocked' ? NO_REASON : '')].filter(Boolean);
  else if (parts.length > 0) readParts(field, parts);
  else if (name === 'check' && !introducesList(lines, at))
    field.fault = 'check: names no command. Add one in backticks.';
  return field.fault !== null || field.values.length > 0 ? field : null;
}

/** A remark runs to the end of its paragraph, however that is indented. A bare "Doubts:" has one for each item below. */
function readRemarks(lines: Line[], field: Field, value: string): Field | null {
  const nestedEnd = field.end + linesBelow(lines, field.line, value === '').length;
  const remarks = [value];
  for (let line = lines[field.end]; line; line = lines[++field.end]) {
    const content = lineContent(line);
    const isWrapped =
      line.kind === 'text' && !readKey(content) && !OTHER_BULLET.test(content) && !/:[*_]{0,2}$|^</.test(content);
    if (field.end >= nestedEnd && !isWrapped) break;
    if (value === '' && line.kind === 'item') remarks.push(content);
    else remarks.push(`${remarks.pop()} ${content}`.trim());
  }
  field.values = remarks.filter((remark) => remark !== '' && !saysNothing(remark));
  return field.values.length > 0 ? field : null;
}

function readParts(field: Field, parts: string[]): void {
  if (parts.some((part) => part.length > LONGEST_REFERENCE)) {
    field.fault = `${field.name}: is longer than ${LONGEST_REFERENCE} characters. Shorten it.`;
    return;
  }
  if (field.name === 'spec') {
    field.values = parts.filter(namesSpec);
    return;
  }
  const read = parts.map(field.name === 'check' ? readCommands : readIds);
  const unclear = parts[read.indexOf(null)]?.slice(0, 80);
  if (unclear === undefined) field.values = read.flatMap((values) => values ?? []);
  else if (field.name === 'after')
    field.fault = `"after: ${unclear}" cannot be read. Write ids, as in "after: T1, T2", or ranges of up to ${LONGEST_RANGE}, as in "T1-T9".`;
  else {
    field.fault = `"check: ${unclear}" may be a command or a sentence. Put the command alone in backticks, or write "note:".`;
  }
}

function nextNonBlank(lines: Line[], at: number): number {
  let next = at + 1;
  while (lines[next]?.kind === 'blank') next++;
  return next;
}

/** "Checks:" above a list of boxes is a label. */
function introducesList(lines: Line[], at: number): boolean {
  const [line, next] = [lines[at], lines[nextNonBlank(lines, at)]];
  return !!line && next?.kind === 'item' && depthBelow(line, next) >= (line.kind === 'item' ? 2 : 0);
}

function fenceBelow(lines: Line[], at: number): { text: string; end: number } | null {
  const first = nextNonBlank(lines, at);
  const opener = lines[first];
  if (opener?.opens?.kind !== 'fence' || !opener.opens.closed) return null;
  const end = first + opener.opens.length;
  const code = lines.slice(first + 1, end - 1).map((line) => line.text.slice(Math.min(opener.lead.length, line.start)));
  return { text: code.join('\n').trim(), end };
}

/** The lines that continue a field: those nested under it or, if it has only a name, the list that follows. */
function linesBelow(lines: Line[], at: number, isBare: boolean): string[] {
  const own = lines[at];
  const below: string[] = [];
  for (let line = lines[at + 1]; own && line; line = lines[at + 1 + below.length]) {
    if (line.kind !== 'text' && line.kind !== 'item') break;
    const belongs = own.kind === 'item' ? isNested(own, line) : isBare && depthBelow(own, line) >= 0;
    if (!belongs || readKey(lineContent(line)) || readHead(line)) break;
    below.push(lineContent(line));
  }
  return below;
}
