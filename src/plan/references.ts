import { idFromNumber } from './head.ts';

export interface SpecReference {
  path: string;
  criteria: string[];
}

export const LONGEST_RANGE = 500;
const IDS = /(?<![\w.])T-?(\d{1,15})(?:\s*(?:[-–]|\.{2,3}|to|through)\s*T-?(\d{1,15})|[-–](\d{1,15}))?(?!\w|\.\d)/gi;
const CRITERIA = /\bAC[- ]?(\d{1,9})(?:((?:\.\d{1,9})+[a-z]?|[a-z])|\s*(?:[-–]|\.{2,3})\s*(?:AC-?)?(\d{1,9}))?\b/gi;
const TOOLS_SPEC = /\/(?:spec|requirements|bugfix)\.md$/;
const PATH =
  /\[[^\][]*\]\(<?([^)>]+)>?\)|`([^`]+\.[a-z]\w*(?:#[^`]*)?)`|(?<![^\s,;(*"<])((?:[\p{L}\d_.-]+\/[^,;#`()/.]* [^,;#`()/.]*\.md|[^\s,;#`()*"<>]+\.[a-z]\w+|specs\/[^\s,;#`()*"<>]+)(?:#[^\s,;)*>]*)?)/giu;

/**
 * The ids in an `after:`. A sentence has none. Returns `null` if a range is too long, or a task is named without its
 * id.
 */
export function readIds(value: string): string[] | null {
  const text = value
    .replace(/\]\([^()]*\)|(?<=\S\s?)\([^()]*\)/g, ' ')
    .replace(/[*_`[\]()]/g, '')
    .replace(/^(?:both |tasks? )*#?/i, '');
  if (!/^(?:T-?\d|(?:(?:phase|step) )?\d[\d.]*\s*(?:$|[,&-]|and\b))/i.test(text)) return [];
  const ranges = [...text.matchAll(IDS)].map(([, first, last, short]) => [first, last ?? short]);
  if (ranges.length === 0 || ranges.some(([first, last]) => Number(last) - Number(first) >= LONGEST_RANGE)) return null;
  return ranges.flatMap(([first, last]) => numbersFrom(first, last).map(idFromNumber));
}

export function namesSpec(value: string): boolean {
  return value.search(PATH) >= 0;
}

/** The files that a `spec:` names, each with the criteria that follow it. */
export function readSpecs(value: string): SpecReference[] {
  const found = [...value.matchAll(PATH)];
  return found.map((match, at) => {
    const [path = '', anchor = ''] = (match[1]?.replaceAll('%20', ' ') ?? match[2] ?? match[3] ?? '').split('#');
    const following = value.slice(match.index + match[0].length, found[at + 1]?.index);
    // The ids of the tools have no one form, so all that follows the `#` of one of their specs is taken.
    if (anchor && TOOLS_SPEC.test(path) && !/^AC\W?\d/i.test(anchor))
      return {
        path,
        criteria: `${anchor}${following}`
          .split(',')
          .map((id) => id.trim())
          .filter(Boolean),
      };
    const criteria = [...`${anchor} ${following}`.matchAll(CRITERIA)].flatMap(([, first, part = '', last]) =>
      numbersFrom(first, last).map((number) => `AC${number}${part.toLowerCase()}`),
    );
    return { path: path.replace(/^(?:\.\/|@)/, ''), criteria: criteria.length > 0 || !anchor ? criteria : [anchor] };
  });
}

function numbersFrom(first: string | undefined, last = first): number[] {
  if (last === first) return [Number(first)];
  const length = Number(last) - Number(first) + 1;
  if (length < 1 || length > LONGEST_RANGE) return [Number(first), Number(last)];
  return Array.from({ length }, (_, offset) => Number(first) + offset);
}
