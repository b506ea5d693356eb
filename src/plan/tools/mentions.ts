const LONGEST_RANGE = 200;
const LAST_NUMBER = /^(.*?)(\d+)$/;

/** Makes a finder for the ids of one pattern in a text. It spells out ranges, such as `T004-T007` or `1.1 to 1.3`. */
export function idFinder(id: string): (text: string) => string[] {
  const end = String.raw`(?![\p{sc=Latin}\d]|\.\d)`;
  const range = String.raw`\s?(?:[-–~〜]|\.{2,3}|to|through)\s?(${id})|[-–](\d+)`;
  const pattern = new RegExp(String.raw`(?<![\p{sc=Latin}\d]|\w[./])(${id})(?:${range})?${end}`, 'gu');
  return (text) => [...text.matchAll(pattern)].flatMap(([, first = '', last, short]) => spellOut(first, last, short));
}

function spellOut(first: string, last: string | undefined, short: string | undefined): string[] {
  const [, prefix, from = ''] = LAST_NUMBER.exec(first) ?? [];
  const [, lastPrefix = prefix, to = short] = LAST_NUMBER.exec(last ?? '') ?? [];
  const length = Number(to) - Number(from) + 1;
  if (prefix !== lastPrefix || !(length > 1 && length <= LONGEST_RANGE)) return last ? [first, last] : [first];
  return Array.from({ length }, (_, offset) => prefix + String(Number(from) + offset).padStart(from.length, '0'));
}
