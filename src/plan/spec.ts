import { specBlocks } from '../formats/markdown.ts';
import { clip, fairShare, oneLine, plainText, withPlainSpaces } from '../formats/text.ts';
import { toolCriteriaIn } from './tools/formats.ts';
import { headingLevel } from './tools/list-format.ts';

interface Criterion {
  /** `AC1`, however it was written, or the id that spec-kit, OpenSpec or Kiro gives it. */
  id: string;
  text: string;
  line: number;
}

/** A criterion, with the index of the first line after it. */
type Passage = Criterion & { end: number };

const ID = String.raw`AC[-‑–_ .#]?(\d+(?:\.\d+)*[a-z]?)(?![a-z\d])`;
const BULLET = String.raw`(?:[-*+•–]|\d+[.)]) `;
const LIST_ITEM = new RegExp(String.raw`^\s*${BULLET}`);
const MARKERS = new RegExp(String.raw`^(?:[\s>|]|#+ |${BULLET}|\[[ x~]\])*`, 'i');
const LEADING_ID = new RegExp(String.raw`^([*_\x60[(]*)${ID}([*_\x60\])]*\s*[:.|–—-]?[*_]*(?=\s|$)|[:|]|)\s*`, 'i');
const TRAILING_ID = new RegExp(String.raw`[[(]${ID}[\])][*_.]{0,3}$`, 'i');
/** What follows an id that is only mentioned, as in "AC1 and AC2", "AC1-AC3" or "AC1's". */
const MENTION = new RegExp(`^(?:['’]s |(?:[,/&–-]|and |or |to )\\s*${ID})`, 'i');
const CUT_NOTICE = '[This spec was cut to fit. Read the file for the rest.]';

/** The lines, with those of code blocks and comments as `null`. */
export function proseLines(text: string): (string | null)[] {
  const lines: (string | null)[] = text.split('\n');
  for (const { type, content, map } of specBlocks.parse(text, {})) {
    const isComment = type === 'html_block' && content.trimStart().startsWith('<!--');
    if (map && (type === 'fence' || isComment)) lines.fill(null, ...map);
  }
  return lines;
}

const idFrom = (number = '') => `AC${number.replace(/^0+(?=\d)/, '').toLowerCase()}`;
/** `AC1`, for a name such as `ac-01`. */
export const criterionId = (name: string) => idFrom(new RegExp(ID, 'i').exec(name)?.[1]);

/** The same for all ways to type one id, such as `FR-001` and `fr1`. */
export function criterionKey(name: string): string {
  return name.toLowerCase().replace(/(?<![\d.])0+(?=\d)|[^\p{L}\d.]/gu, '');
}

/** Whether a citation means this criterion: by its id or, as `US1` does for `US1.2`, by that of its story. */
export function cites(name: string, id: string): boolean {
  const [cited, key] = [criterionKey(name), criterionKey(id)];
  return cited === key || (!/^ac\d/.test(key) && key.startsWith(`${cited}.`));
}

const indentOf = (line: string) => line.length - line.trimStart().length;

/** The criterion that starts at a line. A bare id in the middle of a paragraph is only a sentence that has wrapped. */
function criterionAt(line: string, startsParagraph: boolean): Omit<Criterion, 'line'> | null {
  const content = line.replace(MARKERS, '').trimEnd();
  const isMarked = content !== line.trim();
  const [label, emphasis, number, separator] = LEADING_ID.exec(content) ?? [];
  if (label !== undefined) {
    const text = content.slice(label.length);
    const isLabel = isMarked || startsParagraph || emphasis || separator?.trim();
    return isLabel && !MENTION.test(text) ? { id: idFrom(number), text } : null;
  }
  const trailing = isMarked ? TRAILING_ID.exec(content) : null;
  return trailing && { id: idFrom(trailing[1]), text: content.slice(0, trailing.index) };
}

/**
 * Whether a line continues the criterion that starts at `first`. A heading takes its section, an item its nested
 * lines.
 */
function continues(first: string, line: string, afterBlank: boolean): boolean {
  const level = headingLevel(first);
  if (level) return (headingLevel(line) ?? Infinity) > level;
  if (headingLevel(line) || first.trimStart().startsWith('|')) return false;
  if (indentOf(line) > indentOf(first)) return true;
  return LIST_ITEM.test(line) ? !LIST_ITEM.test(first) : !afterBlank;
}

function endOf(lines: (string | null)[], start: number, limit: number): number {
  let end = start + 1;
  for (let at = end; at < limit; at++) {
    const line = lines[at];
    if (line === null && at === end) end++;
    if (!line?.trim()) continue;
    if (!continues(lines[start] ?? '', line, at > end)) break;
    end = at + 1;
  }
  return end;
}

function passagesOf(text: string, typed = text): Passage[] {
  const lines = proseLines(withPlainSpaces(text));
  const firstOfEach = new Map<string, Criterion>();
  lines.forEach((line, at) => {
    const found = line && criterionAt(line, !lines[at - 1]?.trim() || headingLevel(lines[at - 1] ?? '') !== undefined);
    if (found && !firstOfEach.has(found.id)) firstOfEach.set(found.id, { ...found, line: at + 1 });
  });
  // A spec that numbers its criteria as AC1 has no others, unless spec-kit wrote it.
  const mayHaveOthers = firstOfEach.size === 0 || /^# Feature Specification/m.test(text);
  for (const found of (mayHaveOthers && toolCriteriaIn(typed === text ? lines : proseLines(typed))) || [])
    if (!firstOfEach.has(found.id)) firstOfEach.set(found.id, found);
  const starts = [...firstOfEach.values()].sort((one, other) => one.line - other.line);
  return starts.map((criterion, at, all) => {
    const end = endOf(lines, criterion.line - 1, (all[at + 1]?.line ?? lines.length + 1) - 1);
    const below = lines.slice(criterion.line, end).map((line) => line?.replace(/^#+ (?=scenario)/i, ''));
    const whole = [criterion.text.replace(/\|$/, ''), ...below].join(' ');
    return { ...criterion, text: oneLine(whole.replace(/(`[^`]*`)|\*\*/g, '$1')), end };
  });
}

/**
 * A spec's numbered acceptance criteria. If an id is repeated, as in a table of tests, the first one counts.
 * Where `text` has had its bullets replaced, `typed` is the spec with its numbers.
 */
export function criteriaOf(text: string, typed = text): Criterion[] {
  return passagesOf(plainText(text), typed === text ? undefined : plainText(typed)).map(({ id, text, line }) => ({
    id,
    text,
    line,
  }));
}

/** Each criterion, with its lines as they are written. */
export function quotedCriteria(saved: string): (Criterion & { quote: string })[] {
  const text = plainText(saved);
  const lines = text.split('\n');
  return passagesOf(text).map((one) => ({ ...one, quote: lines.slice(one.line - 1, one.end).join('\n') }));
}

/** Whether one of the tools wrote this spec. It may still demand nothing, as when a change only removes requirements. */
export function isToolsSpec(saved: string): boolean {
  return toolCriteriaIn(proseLines(plainText(saved))) !== null;
}

/** Shortens the longest parts first, so that each keeps a fair share. */
export function clipToFit(parts: string[], room: number): string[] {
  const share = fairShare(
    parts.map((part) => `${part}\n`),
    room,
  );
  return parts.map((part) => clip(part, share - 1));
}

/** A spec for a brief: whole when it fits, and otherwise its opening, the cited criteria, then what else fits. */
export function specExcerpt(saved: string, criteria: string[], maxChars: number): string {
  const text = plainText(saved);
  if (text.length <= maxChars) return text;

  const lines = text.split('\n');
  const passages = passagesOf(text);
  const cited = passages.filter(({ id }) => criteria.some((name) => cites(name, id)));
  const openingEnd = (passages[0]?.line ?? lines.length + 1) - 1;
  const intro = lines.slice(0, openingEnd).join('\n').trim();
  const others = lines.filter(
    (_, at) => at >= openingEnd && !cited.some(({ line, end }) => at >= line - 1 && at < end),
  );

  const room = maxChars - CUT_NOTICE.length - 3 * '\n\n'.length;
  const quotes = cited.map(({ line, end }) => lines.slice(line - 1, end).join('\n'));
  const middle = clipToFit(quotes, room - Math.min(intro.length, Math.floor(room / 4)))
    .filter(Boolean)
    .join('\n');
  const head = clip(intro, room - middle.length);
  const tail = clip(others.join('\n').trim(), room - middle.length - head.length);
  return clip([head, middle, tail, CUT_NOTICE].filter(Boolean).join('\n\n'), maxChars);
}
