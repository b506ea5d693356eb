import { closest, distance } from 'fastest-levenshtein';

const lettersOf = (name: string) => name.toLowerCase().replace(/[-_ ]/g, '');
const sorted = (word: string) => word.split('').sort().join('');

/** The known name that a word is probably a typo of. Letter case, dashes and underscores do not count. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const typed = lettersOf(word);
  const known = names.map(lettersOf);
  const best = closest(typed, known);
  // Two edits can turn a short word into an unrelated one, so there they count only as swapped letters.
  const allowed = typed.length > 5 || sorted(typed) === sorted(best) ? 2 : 1;
  if (distance(typed, best) <= allowed) return names[known.indexOf(best)];
  return typed.length < 4 ? undefined : names[known.findIndex((name) => name.includes(typed))];
}

/** Stricter than `nearest`, for where an unknown flag such as `--dir` or `--target` may be intended. */
export function typoOf(name: string, flags: readonly string[]): string | undefined {
  const typed = lettersOf(name);
  return flags.find((flag) => {
    const known = lettersOf(flag);
    const edits = distance(typed, known);
    const allowed = typed.length >= 8 ? 2 : Number(typed.length >= 5 || typed.length < known.length);
    return edits <= allowed || (edits === 2 && sorted(typed) === sorted(known));
  });
}

/** `form` is how the name is written, with `%` for the name. */
export function didYouMean(word: string, names: readonly string[], form = '%'): string | undefined {
  const meant = nearest(word, names);
  return meant && `Did you mean ${form.replace('%', () => meant)}?`;
}
