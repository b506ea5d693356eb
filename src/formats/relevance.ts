import { groupBy } from './group-by.ts';

/** Lower-case words without a plural's s. In scripts that have no spaces, each character is a word. */
export function stemsIn(text: string): string[] {
  const words = text
    .normalize()
    .toLowerCase()
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, ' $& ')
    .match(/[\p{L}\p{M}\p{N}]+[+#]*/gu);
  return (words ?? []).map((word) => (word.length > 3 ? word.replace(/s$/, '') : word));
}

/** Scores one of `texts` by the words that it shares with `about`. A word counts for less the more of them have it. */
export function overlapWith(about: string, texts: readonly string[]): (text: string) => number {
  const wanted = new Set(stemsIn(about));
  const shared = new Map(texts.map((text) => [text, [...new Set(stemsIn(text))].filter((word) => wanted.has(word))]));
  const textsWithWord = groupBy(
    texts.flatMap((text) => shared.get(text) ?? []),
    (word) => word,
  );
  const weight = (word: string) => Math.min(word.length, 8) / (textsWithWord.get(word)?.length ?? 1);
  return (text) => (shared.get(text) ?? []).reduce((sum, word) => sum + weight(word), 0);
}

/** As many lines as fit in the size `most`, in their order, and then a line that counts those left out. */
export function linesWithin(
  lines: readonly string[],
  most: number,
  remainder: (count: number) => string,
  sizeOf = (text: string) => text.length,
): string {
  if (sizeOf(lines.join('\n')) <= most) return lines.join('\n');
  let room = most - sizeOf(remainder(lines.length));
  const kept = lines.filter((line) => {
    const fits = line.length < room && sizeOf(line) < room;
    if (fits) room -= sizeOf(line) + 1;
    return fits;
  });
  return room < 0 ? '' : [...kept, remainder(lines.length - kept.length)].join('\n');
}
