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
  /** Of a heading; else 0. */
  level: number;
  /** On the first line of code or of a comment. */
  opens: Verbatim | null;
  /** Whether Markdown reads on from here alike, whatever came before: true of an item or heading in the margin. */
  isFreshStart: boolean;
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
/** Without one of these there is no code, comment, rule or underline for the Markdown parser to find. */
const MAY_BE_BLOCK = /```|~~~|^[^\p{L}]*<|\t| {4}|^[^\p{L}]*[-=*_]\s*$/u;
const FRESH_START = /^(?:[-*+]|\d{1,9}[.)]|#{1,6}) +\S/;
const OPENER = /^(?:(`{3,})[^`]*$|(~{3,})|<!--|<(pre|script|style)\b)/i;

/** Each line is followed by its line end, which is empty for an unfinished last line. */
export function splitLines(text: string): string[] {
  const parts = (text.startsWith(BOM) ? text.slice(1) : text).split(/(\r\n|\n|\r)/);
  if (parts.at(-1) === '') parts.pop();
  else parts.push('');
  return parts;
}

/**
 * Says what each line is. Markdown decides what is code or a comment. Items are told by their looks alone, since people
 * and agents indent and number lists more loosely than Markdown allows.
 */
export function scanLines(split: string[]): Line[] {
  const lines: Line[] = [];
  for (let at = 0; at < split.length; at += 2) lines.push(readLine(split[at] ?? '', split[at + 1]));
  let first = frontMatterEnd(lines);
  hide(lines, 0, first, 'comment');
  while (first < lines.length) first = markStretch(lines, first);
  return lines;
}

/** Marks the blocks up to the next fresh start, and returns that. Most such stretches need no Markdown parser. */
function markStretch(lines: Line[], first: number): number {
  for (let end = first + 1; ; end = Math.min(2 * end - first, lines.length)) {
    while (lines[end]?.isFreshStart === false) end++;
    const stretch = lines.slice(first, end);
    if (!stretch.some(({ text }) => MAY_BE_BLOCK.test(text))) return end;
    const tokens = planBlocks().parse(stretch.map(asMarkdown).join(''), {});
    const last = tokens.at(-1);
    const mayRunOn = last && swallowsItems(last) && last.map?.[1] === stretch.length;
    if (mayRunOn && end < lines.length) continue;
    for (const token of tokens) markBlock(stretch, token);
    return end;
  }
}

/** Markdown lets an item follow running text only if its number is 1. */
function asMarkdown({ text, isFreshStart }: Line): string {
  return `${isFreshStart ? text.replace(/^\d+/, (number) => '1'.padStart(number.length, '0')) : text}\n`;
}

function swallowsItems({ type }: Token): boolean {
  return type === 'fence' || type === 'html_block';
}

function markBlock(lines: Line[], token: Token): void {
  const { type, map, markup, content } = token;
  if (!map) return;
  const [first, end] = map;
  if (swallowsItems(token)) for (const line of lines.slice(first, end)) line.isFreshStart = false;
  if (type === 'code_block') hide(lines, first, end, 'indented');
  else if (type === 'fence') hide(lines, first, end, 'fence', end - first > content.split('\n').length);
  else if (type === 'paragraph_open' || type === 'html_block') hideEmbedded(lines, first, end);
  else if (type === 'hr') setKind(lines[first], 'rule');
  else if (type === 'heading_open' && !markup.startsWith('#')) markUnderlined(lines, first, end, markup);
}

export function readLine(text: string, eol = ''): Line {
  const lead = LEAD.exec(text)?.[0] ?? '';
  const rest = text.slice(lead.length);
  const kind = rest ? 'text' : 'blank';
  const isFreshStart = FRESH_START.test(text);
  const line: Line = { text, eol, kind, lead, start: lead.length, level: 0, opens: null, isFreshStart };
  const bullet = BULLET.exec(rest) ?? LOOSE_BULLET.exec(rest);
  const hashes = HASHES.exec(bullet ? rest.slice(bullet[0].length) : rest);
  line.start += (bullet?.[0].length ?? 0) + (hashes?.[0].length ?? 0);
  if (bullet) line.kind = 'item';
  else if (hashes) {
    line.kind = 'heading';
    line.level = hashes[0].trim().length;
  }
  return line;
}

export function lineContent(line: Line): string {
  return line.text.slice(line.start).trimEnd();
}

/** How many columns further in than `outer` a line stands; negative once it has left the quote that `outer` is in. */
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

function hide(lines: Line[], first: number, end: number, kind: Verbatim['kind'], closed = true): void {
  const line = lines[first];
  if (!line || end <= first) return;
  line.opens = { kind, length: end - first, closed };
  for (let at = first; at < end; at++) setKind(lines[at], 'verbatim');
}

/** Comments, and fences that Markdown takes for running text because they are indented too far or follow a tag. */
function hideEmbedded(lines: Line[], first: number, end: number): void {
  for (let at = first; at < end; at++) {
    const line = lines[at];
    const opener = line && OPENER.exec(lineContent(line));
    if (!opener) continue;
    const fence = opener[1] ?? opener[2];
    const closer = fence ?? (opener[3] ? `</${opener[3]}` : '-->');
    let last = fence ? at + 1 : at;
    while (last < end && !lines[last]?.text.includes(closer)) last++;
    hide(lines, at, Math.min(last + 1, end), fence ? 'fence' : 'comment', last < end);
    at = last;
  }
}

function markUnderlined(lines: Line[], first: number, end: number, underline: string): void {
  const line = lines[first];
  hideEmbedded(lines, first, end - 1);
  setKind(lines[end - 1], 'rule');
  if (line?.kind !== 'text' || end - first > 2) return;
  line.kind = 'heading';
  line.level = underline === '=' ? 1 : 2;
}
