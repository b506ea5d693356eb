import type { Token } from 'markdown-it';
import { planBlocks } from '../formats/markdown.ts';

export interface Line {
  /** Without its line end. */
  text: string;
  eol: string;
  kind: 'blank' | 'text' | 'item' | 'heading' | 'rule' | 'verbatim';
  /** The indentation and quote marks. */
  lead: string;
  /** Where the content starts, after any bullet, number or hashes. */
  start: number;
  /** A heading's level, or 0 for any other line. */
  level: number;
  /** Set on the first line of a block of code or a comment. */
  opens: Verbatim | null;
}

/** Lines counted from 0. `end` is the first line after them. */
export interface LineRange {
  line: number;
  end: number;
}

export interface Verbatim {
  kind: 'fence' | 'comment' | 'indented';
  /** In lines. */
  length: number;
  closed: boolean;
}

export const BOM = '\uFEFF';

const LEAD = /^[\s>]*/;
const BULLET = /^(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|$)){1,3}/;
/** Markdown has no such bullets, but before a box they can mean nothing else. */
const LOOSE_BULLET = /^(?:[-*+•◦▪●‣·–—]|\d{1,9}(?:\.\d{1,9}){0,5}[.)]?|[a-z][.)])\s*(?=\[[ xX~]?\])/;
const HASHES = /^(?:(#{1,6})(?:\s+|$)|(#{2,6})(?=[\p{L}[]))/u;
/** A line such as `**Task 3: Search**` serves as a heading, also once it has been given a box or an id. */
const BOLD_TASK = /^(?:\[[ xX]\] )?(?:T\d+ )?\*\*task \d[^*]*\*\*[^*]{0,80}$/i;
const DEEPEST_LEVEL = 6;
const OPENER = /^(?:(`{3,})[^`]*$|(~{3,})|<!--|<(pre|script|style)\b)/i;

/**
 * Splits a plan into lines, and says what each is. The Markdown parser decides what is code or a comment. Items are
 * recognised by their looks alone, since people and agents indent and number lists more loosely than Markdown allows.
 */
export function scanLines(text: string): Line[] {
  const parts = (text.startsWith(BOM) ? text.slice(1) : text).split(/(\r\n|\n|\r)/);
  if (parts.at(-1) === '') parts.pop();
  const lines: Line[] = [];
  for (let at = 0; at < parts.length; at += 2) lines.push(readLine(parts[at] ?? '', parts[at + 1]));
  const bodyStart = frontMatterEnd(lines);
  markVerbatim(lines, 0, bodyStart, 'comment');
  const body = lines.slice(bodyStart);
  for (const token of planBlocks.parse(body.map(asMarkdown).join(''), {})) markBlock(body, token);
  return lines;
}

/** Markdown lets a numbered item follow running text only if its number is 1, so the parser is shown that number. */
function asMarkdown({ text }: Line): string {
  return `${text.replace(/^\d{1,9}(?=[.)] +\S)/, (number) => '1'.padStart(number.length, '0'))}\n`;
}

function markBlock(lines: Line[], token: Token): void {
  const { type, map, markup, content } = token;
  if (!map) return;
  const [first, end] = map;
  if (type === 'code_block') markVerbatim(lines, first, end, 'indented');
  else if (type === 'fence') markVerbatim(lines, first, end, 'fence', end - first > content.split('\n').length);
  else if (type === 'paragraph_open' || type === 'html_block') markEmbedded(lines, first, end);
  else if (type === 'hr') setKind(lines[first], 'rule');
  else if (type === 'heading_open' && !markup.startsWith('#')) markUnderlined(lines, first, end, markup);
}

export function readLine(text: string, eol = ''): Line {
  const lead = LEAD.exec(text)?.[0] ?? '';
  const rest = text.slice(lead.length);
  const kind = rest ? 'text' : 'blank';
  const line: Line = { text, eol, kind, lead, start: lead.length, level: 0, opens: null };
  const bullet = BULLET.exec(rest) ?? LOOSE_BULLET.exec(rest);
  const hashes = HASHES.exec(bullet ? rest.slice(bullet[0].length) : rest);
  line.start += (bullet?.[0].length ?? 0) + (hashes?.[0].length ?? 0);
  if (bullet) line.kind = 'item';
  else if (hashes) {
    line.kind = 'heading';
    line.level = hashes[0].trim().length;
  } else if (BOLD_TASK.test(text)) {
    line.kind = 'heading';
    line.level = DEEPEST_LEVEL;
  }
  return line;
}

export function lineContent(line: Line): string {
  return line.text.slice(line.start).trimEnd();
}

/**
 * How many columns more a line is indented than `outer`. Negative if it is outside the block quote that `outer` is in.
 */
export function depthBelow(outer: Line, line: Line): number {
  if (line.lead === outer.lead) return 0;
  const own = outer.lead.split('>');
  const other = line.lead.split('>')[own.length - 1];
  return other === undefined ? -1 : indentWidth(other) - indentWidth(own.at(-1) ?? '');
}

export function isNested(item: Line, line: Line): boolean {
  return depthBelow(item, line) >= 2;
}

export function indentWidth(text: string): number {
  let width = 0;
  for (const character of text) width += character === '\t' ? 4 - (width % 4) : 1;
  return width;
}

function frontMatterEnd(lines: Line[]): number {
  if (lines[0]?.text.trimEnd() !== '---' || !/^[\w-]+:/.test(lines[1]?.text ?? '')) return 0;
  return lines.findIndex((line, at) => at > 0 && /^(?:---|\.\.\.)\s*$/.test(line.text)) + 1;
}

function setKind(line: Line | undefined, kind: Line['kind']): void {
  if (line) line.kind = kind;
}

function markVerbatim(lines: Line[], first: number, end: number, kind: Verbatim['kind'], closed = true): void {
  const line = lines[first];
  if (!line || end <= first) return;
  line.opens = { kind, length: end - first, closed };
  for (let at = first; at < end; at++) setKind(lines[at], 'verbatim');
}

/** Marks comments, and the fences that Markdown reads as text because they are indented too far or follow a tag. */
function markEmbedded(lines: Line[], first: number, end: number): void {
  for (let at = first; at < end; at++) {
    const line = lines[at];
    const opener = line && OPENER.exec(lineContent(line));
    if (!opener) continue;
    const fence = opener[1] ?? opener[2];
    const closer = fence ?? (opener[3] ? `</${opener[3]}` : '-->');
    let last = fence ? at + 1 : at;
    while (last < end && !lines[last]?.text.includes(closer)) last++;
    markVerbatim(lines, at, Math.min(last + 1, end), fence ? 'fence' : 'comment', last < end);
    at = last;
  }
}

function markUnderlined(lines: Line[], first: number, end: number, underline: string): void {
  const line = lines[first];
  markEmbedded(lines, first, end - 1);
  setKind(lines[end - 1], 'rule');
  if (line?.kind !== 'text' || end - first > 2) return;
  line.kind = 'heading';
  line.level = underline === '=' ? 1 : 2;
}
