import { closest, distance } from 'fastest-levenshtein';

const lettersOf = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');

/** The known name that a word is probably a slip for. Letter case, dashes and underscores do not count. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const typed = lettersOf(word);
  const known = names.map(lettersOf);
  const best = closest(typed, known);
  if (distance(typed, best) <= (typed.length < 4 ? 1 : 2)) return names[known.indexOf(best)];
  return typed.length < 4 ? undefined : names[known.findIndex((name) => name.includes(typed))];
}
