import { type Line, lineContent, readLine } from './lines.ts';

/** What the first line of a checkbox item or heading says. */
export interface Head {
  /** `dropped` is `[-]`, or an open box whose title is struck out. */
  mark: 'open' | 'ticked' | 'dropped';
  id: string | null;
  title: string;
  /** The title as it was typed, with any emphasis around its start. */
  typedTitle: string;
}

const BOX =
  /^(?:\d{1,9}(?:\.\d{1,9}){0,5}[.)]?\s+)?(\*\*|__)?\[(\s{0,3}|\s?(?:[xX~/>!?*.✓-]|\p{Extended_Pictographic}\uFE0F?)\s?)\](\*\*(?=\s)|__(?=\s))?/u;
const STRUCK_OUT = /^~~[^~]+~~(?:$|\s*[-–—:(])/;
const TICK = /[x✓✔✅☑]/iu;
const LINK_TARGET = /^(?:\([^\s)]*\)|\[[^\]]*\](?!\()|:)/;
const ID =
  /^([*_`]{0,4})[[(]?T-?(\d{1,15})(?:\]\([^\s)]*\)|[\])])?([*_`]{0,4})(?:(?::|\.(?![^\s*_]))([*_`]{0,4}(?=\s|$))?|(?=\s|$))\s*(?:[-–—:|]\s+)?/i;
const LEADING_EMPHASIS = /^(\*{1,3})([^\s*/.][^*]*)\1(?=[\s:.,]|$)|^(_{1,2})([^\s_][^_\s]*\s[^_]*)\3(?=[\s:.,]|$)/;

export function readHead(line: Line): Head | null {
  const content = lineContent(line);
  const box = BOX.exec(content);
  if (!box) return null;
  const [whole, opening = '', inside = '', closing] = box;
  const rest = content.slice(whole.length);
  if (LINK_TARGET.test(rest) && inside !== ' ') return null;
  const { id, typedTitle } = readTitle(rest.replace(/[\p{Cc}\u00A0]/gu, ' ').trim(), closing ? '' : opening);
  const title = typedTitle.replace(LEADING_EMPHASIS, '$2$4');
  if (id === null && title === '') return null;
  const isDropped = inside.trim() === '-' || STRUCK_OUT.test(title);
  return { mark: TICK.test(inside) ? 'ticked' : isDropped ? 'dropped' : 'open', id, title, typedTitle };
}

function readTitle(text: string, openEmphasis: string): Pick<Head, 'id' | 'typedTitle'> {
  const id = ID.exec(text);
  const stillOpen = id && !id[3] && !id[4] ? (id[1] ?? '') : '';
  const title = openEmphasis + stillOpen + text.slice(id?.[0].length ?? 0);
  const comment = title.endsWith('-->') ? title.indexOf('<!--') : -1;
  return {
    id: id ? idFromNumber(Number(id[2])) : null,
    typedTitle: comment > 0 ? title.slice(0, comment).trimEnd() : title,
  };
}

export function idFromNumber(number: number): string {
  return `T${number}`;
}

export function idNumber(id: string | null): number {
  return Number(/^T?(\d+)/.exec(id ?? '')?.[1] ?? 0);
}

export function withTick(text: string, ticked: boolean): string {
  return text.replace(/\[[^\]]*\]/, ticked ? '[x]' : '[ ]');
}

/** Replaces the id in a line. If the line has none, the id goes straight after the box, or first if it has no box. */
export function withId(text: string, current: string | null, id: string): string {
  if (current !== null) return text.replace(/^T\d+$/.test(current) ? /T-?\d+/i : current, id);
  const line = readLine(text);
  if (!readHead(line)) return `${text.slice(0, line.start)}${id} ${text.slice(line.start)}`;
  return text.replace(/\](?:(?:\*\*|__)(?=\s))?(\s*)/, (box, gap) => `${box}${gap ? '' : ' '}${id} `);
}
