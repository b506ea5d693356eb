/** Removes a byte order mark, and turns every line end into LF. */
export function plainText(text: string): string {
  return text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** Word processors and web pages leave no-break, thin and zero-width spaces, which look like a plain one or none. */
export function withPlainSpaces(text: string): string {
  return text.replace(/\p{Zs}/gu, ' ').replace(/[\u200B\u2060\uFEFF]/g, '');
}

/** Text on one line, with no control characters. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** At most `maxChars` characters, ending in an ellipsis when some were left out. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  if (maxChars < 1) return '';
  return `${text.slice(0, maxChars - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** The most characters that each text may keep. What the short ones do not need goes to the long ones. */
export function fairShare(texts: readonly string[], room: number): number {
  const lengths = texts.map(({ length }) => length).sort((one, other) => one - other);
  let left = room;
  for (const [at, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return room;
}

/** The lines that one text has and the other lacks. */
export function linesOnlyIn(text = '', other = ''): string[] {
  const linesOf = (whole: string) =>
    plainText(whole)
      .split('\n')
      .map((line) => line.trim());
  const known = new Set(linesOf(other));
  return linesOf(text).filter((line) => line && !known.has(line));
}

/** Pasted terminal output has colour codes, which would be left as stray digits. */
export function withoutColours(text: string): string {
  return text.replace(/(?!\s)\p{Cc}\[[\d;]*m/gu, '');
}
