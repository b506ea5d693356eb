// Text measured in a terminal's columns, of which an emoji or an East Asian character takes two.
import measure from 'fast-string-truncated-width';

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}`;
/** What stays on one line, with the spaces before it: a word, or one character of a script that has no spaces. */
const PIECE = new RegExp(String.raw` *(?:[${UNSPACED}]\p{M}*|[^ ${UNSPACED}]+)`, 'gu');
const NARROWEST = 20;

/** `Infinity` where the stream is not a terminal. */
export function columnsOf(stream: NodeJS.WriteStream): number {
  return stream.isTTY ? stream.columns || 80 : Number.POSITIVE_INFINITY;
}

export function widthOf(text: string): number {
  return measure(text).width;
}

/** At most `columns` wide, ending in an ellipsis when some was left out. */
export function clipToColumns(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  // The library's own truncation leaves too much where emoji and East Asian characters alternate.
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (widthOf(kept + segment) >= columns) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Breaks one line between words only, so that a path or a ref can still be copied whole. */
export function wrapLine(line: string, columns: number): string[] {
  if (columns === Number.POSITIVE_INFINITY) return [line];
  const lines: string[] = [];
  let current = '';
  for (const piece of line.match(PIECE) ?? []) {
    const fits = current === '' || widthOf(current + piece) <= Math.max(columns, NARROWEST);
    if (!fits) lines.push(current);
    current = fits ? current + piece : piece.trimStart();
  }
  return [...lines, current];
}
