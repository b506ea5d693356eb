// Looks for a wording of a commit message that the user's hooks accept. The hooks themselves are the judge, so this
// knows no linter's settings. Their words only decide what is tried first.

import { couldNotRun, reasonsIn } from './hook-output.ts';
import { type MessageStyle, restyled, subjectParts } from './message-style.ts';

const MOST_GUIDED_TRIES = 8;
const USUAL_SUBJECT_CHARS = [undefined, 72, 50];
const USUAL_LINE_CHARS = 72;
const LETTERS = ['lower-first', 'lower', 'upper-first'] as const;

/** What the hooks said when they refused a message, or `null` if they accept it. */
export type MessageJudge = (message: string) => Promise<string | null>;

export interface Alternatives {
  /** Other whole messages, for when no mechanical change is enough. */
  messages?: readonly string[];
  /** Subjects of other commits, whose tags the message may borrow. */
  examples?: readonly string[];
}

/** The first accepted wording of a message that was refused with the words `said`, or `null` if there is none. */
export async function findWording(
  message: string,
  said: string,
  judge: MessageJudge,
  { messages = [], examples = [] }: Alternatives = {},
): Promise<string | null> {
  if (couldNotRun(said)) return null;
  const verdicts = new Map<string, string | null>([[message, said]]);
  const verdictOn = async (text: string) => {
    if (!verdicts.has(text)) verdicts.set(text, await judge(text));
    return verdicts.get(text) ?? null;
  };

  /** Makes the changes that the hooks ask for, until they accept the result or ask for nothing new. */
  async function guided(start: string, first: MessageStyle): Promise<string | null> {
    let style = first;
    for (let tries = 0; tries < MOST_GUIDED_TRIES; tries++) {
      const text = restyled(start, style);
      const verdict = await verdictOn(text);
      if (verdict === null) return text;
      style = reasonsIn(verdict, text).reduce(
        (sofar, reason) => ({ ...sofar, ...askedFor(reason, text, style) }),
        style,
      );
    }
    return null;
  }

  const starts = [
    ...[{}, ...usualStyles(message)].map((style) => ({ text: message, style })),
    ...messages.map((text) => ({ text, style: {} })),
    ...examples.map((like) => ({ text: message, style: { like } })),
  ];
  for (const { text, style } of starts) {
    const accepted = await guided(text, style);
    if (accepted !== null) return accepted;
  }
  return null;
}

/** For a hook that does not say what is wrong. Those that cut the subject short come last. */
function usualStyles(message: string): MessageStyle[] {
  const types = [subjectParts(message).type, typeFor(message), null];
  return USUAL_SUBJECT_CHARS.flatMap((subjectChars) =>
    types.flatMap((type) =>
      ([undefined, 'lower-first', 'upper-first'] as const).map((letters) => ({
        type,
        letters,
        subjectChars,
        fullStop: false,
        lineChars: USUAL_LINE_CHARS,
      })),
    ),
  );
}

/** The change that one of a hook's reasons calls for. `refused` is the message in `style`. */
function askedFor(reason: string, refused: string, style: MessageStyle): MessageStyle {
  const says = (words: RegExp) => words.test(reason);
  const { type, words } = subjectParts(refused);
  const limits = (reason.match(/\b\d+\b/g) ?? []).map(Number).filter((count) => count >= 20 && count <= 200);
  const isTooLong = limits.length > 0 && says(/\blong|exceed|\bmax|at most|or (fewer|less)|char/i);
  const isOfBody = says(/body|footer|\blines?\b/i) && !says(/subject|header|title|first line/i);
  const allowed = /\btypes?\b.*one of\W+(.+?)(?:\]|$)/i.exec(reason)?.[1]?.match(/[\w-]+/g);
  const nextLetters = LETTERS[LETTERS.findIndex((one) => one === style.letters) + 1];
  return {
    ...(isTooLong && { [isOfBody ? 'lineChars' : 'subjectChars']: Math.min(...limits) }),
    ...(isOfBody && says(/missing|empty|too short|required/i) && { needsBody: true }),
    ...(says(/case\b|capital/i) && nextLetters && { letters: nextLetters }),
    ...(says(/full.?stop|period|punctuation/i) && { fullStop: style.fullStop ?? !/[.…!?,;:]$/.test(words) }),
    ...(says(/scope must be/i) && !says(/case\b/i) && { dropsScope: true }),
    ...(!type && style.type !== null && says(/\btype\b|conventional|commitizen/i) && { type: typeFor(refused) }),
    ...(allowed && { type: allowed.find((one) => one.toLowerCase().startsWith(typeFor(refused))) ?? allowed[0] }),
  };
}

function typeFor(message: string): string {
  const { type, words } = subjectParts(message);
  return type?.toLowerCase() ?? (/^(fix|repair|correct)/i.test(words) ? 'fix' : 'feat');
}
