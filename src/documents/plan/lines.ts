import MarkdownIt from 'markdown-it';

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
}

export interface Verbatim {
  kind: 'fence' | 'comment' | 'indented';
  end: number;
  closed: boolean;
}

export const BOM = '\uFEFF';

const markdown = new MarkdownIt('commonmark', { html: true, maxNesting: 100 }).disable('reference');
markdown.core.ruler.enableOnly(['block']);

const LEAD = /^[\s>]*/;
const BULLET = /^(?:(?:[-*+]|\d{1,9}[.)])(?:\s+|$)){1,3}/;
/** Markdown has no such bullets, but before a box they can mean nothing else. */
const LOOSE_BULLET = /^(?:[-*+•◦▪●‣·–—]|\d{1,9}(?:\.\d{1,9}){0,5}[.)]?|[a-z][.)])\s*(?=\[[ xX~]?\])/;
const HASHES = /^(?:(#{1,6})(?:\s+|$)|(#{2,6})(?=[\p{L}[]))/u;
/** Without one of these there is no code, comment, rule or underline for the Markdown parser to find. */
const MAY_HAVE_BLOCKS = /```|~~~|<|\t| {4}|^[> ]*[-=*_][-=*_ ]*$/m;
const OPENER = /^(?:(`{3,})[^`]*$|(~{3,})|<!--|<(pre|script|style)\b)/i;

/**
 * Splits a plan into lines and says what each is. Markdown decides what is code or a comment. Items are told by their
 * looks alone, since people and agents indent and number lists more loosely than Markdown allows.
 */
export function scanLines(text: string): Line[] {
  const parts = (text.startsWith(BOM) ? text.slice(1) : text).split(/(\r\n|\n|\r)/);
  const lines: Line[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const eol = parts[at + 1] ?? '';
    if (parts[at] || eol) lines.push(readLine(parts[at] ?? '', eol));
  }
  if (MAY_HAVE_BLOCKS.test(text)) markBlocks(lines);
  return lines;
}

function markBlocks(lines: Line[]): void {
  const bodyStart = frontMatterEnd(lines);
  hide(lines, 0, { kind: 'comment', end: bodyStart, closed: true });
  const body = lines.map((line, at) => (at < bodyStart ? '' : line.text)).join('\n');
  for (const { type, map, markup, content } of markdown.parse(`${body}\n`, {})) {
    if (!map) continue;
    const [first, end] = map;
    if (type === 'code_block') hide(lines, first, { kind: 'indented', end, closed: true });
    else if (type === 'fence') {
      hide(lines, first, { kind: 'fence', end, closed: end - first > content.split('\n').length });
    } else if (type === 'paragraph_open' || type === 'html_block') hideEmbedded(lines, first, end);
    else if (type === 'hr') setKind(lines[first], 'rule');
    else if (type === 'heading_open' && !markup.startsWith('#')) markUnderlined(lines, first, end, markup);
  }
}

export function readLine(text: string, eol = ''): Line {
  const lead = LEAD.exec(text)?.[0] ?? '';
  const rest = text.slice(lead.length);
  const line: Line = { text, eol, kind: rest ? 'text' : 'blank', lead, start: lead.length, level: 0, opens: null };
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

function hide(lines: Line[], first: number, block: Verbatim): void {
  const line = lines[first];
  if (!line || block.end <= first) return;
  line.opens = block;
  for (let at = first; at < block.end; at++) setKind(lines[at], 'verbatim');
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
    hide(lines, at, { kind: fence ? 'fence' : 'comment', end: Math.min(last + 1, end), closed: last < end });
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
