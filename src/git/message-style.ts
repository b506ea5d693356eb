// The mechanical changes that can be made to a commit message. None of them changes what it says.

import { paragraphs } from '../formats/wording.ts';
import { foldTrailer, PARK_SUBJECT } from '../plan/trailers.ts';

/** Whatever is absent stays as it is. */
export interface MessageStyle {
  /** The conventional type, or `null` for none. */
  type?: string | null;
  dropsScope?: boolean;
  letters?: 'lower-first' | 'lower' | 'upper-first';
  fullStop?: boolean;
  subjectChars?: number;
  lineChars?: number;
  needsBody?: boolean;
  /** Another commit's subject, whose tags, such as a ticket or a scope, take the place of the type. */
  like?: string;
}

const SUBJECT = /^(?:([a-z]+)(\([^()]*\))?(!)?: +)?(.*)$/is;
const TICKET = String.raw`[[(]?(?:[A-Z][A-Z\d]+-\d+|#\d+)[\])]?`;
const LEADING_TAGS = new RegExp(String.raw`^(?:${TICKET}:? +|\[[^\]]+\]:? +|[\w/-]+(?:\([^()]*\))?: +)*`);
const TRAILING_TICKET = new RegExp(` ${TICKET}$`);
const DANGLING = /(?:[\s,;:.(—-]+(?:a|an|and|as|at|by|for|from|in|of|on|or|that|the|to|with))*[\s,;:.(—-]*$/;
const OTHERS_TRAILER = /^\w+(-\w+)+: /;
const BODY = 'This commit was made by vralphy.';

export function subjectParts(message: string): { type?: string; scope: string; bang: string; words: string } {
  const [, type, scope = '', bang = '', words = ''] = SUBJECT.exec(message.split('\n', 1)[0] ?? '') ?? [];
  return { type, scope, bang, words };
}

export function restyled(message: string, style: MessageStyle): string {
  const [original = '', ...rest] = message.split('\n');
  const whole = subjectIn(original, style);
  const subject = shortened(whole, style);
  // The commits that park tasks are found by a line that starts with their usual subject.
  const keepsOriginal = subject !== whole || (original.startsWith(PARK_SUBJECT) && !subject.startsWith(PARK_SUBJECT));
  const body = paragraphs(style.needsBody && BODY, keepsOriginal && original, rest.join('\n'));
  const { lineChars } = style;
  return paragraphs(subject, lineChars ? body.replace(/.+/g, (line) => wrapped(line, lineChars)) : body);
}

function subjectIn(original: string, style: MessageStyle): string {
  const { type: given, scope, bang, words: plain } = subjectParts(original);
  const { type = given, letters, fullStop, like } = style;
  const stopped = fullStop === undefined ? plain : plain.replace(/[\s.…!?,;:]*$/, fullStop ? '.' : '');
  const words = cased(stopped, letters);
  if (like) {
    const tags = LEADING_TAGS.exec(like)?.[0].replace(/^(feat|fix|perf)\b/, type ?? '$&');
    return `${tags}${words}${TRAILING_TICKET.exec(like)?.[0] ?? ''}`;
  }
  const prefix = type ? `${type}${style.dropsScope ? '' : scope}${bang}: ` : '';
  return (letters === 'lower' ? prefix.toLowerCase() : prefix) + words;
}

function cased(words: string, letters: MessageStyle['letters']): string {
  if (letters === 'lower') return words.toLowerCase();
  // The whole first word, since `aPI` would be no better than `API`.
  if (letters === 'lower-first') return words.replace(/^\S+/, (word) => word.toLowerCase());
  return letters ? words.replace(/^./u, (letter) => letter.toUpperCase()) : words;
}

function shortened(subject: string, { subjectChars = Infinity, fullStop }: MessageStyle): string {
  if (subject.length <= subjectChars) return subject;
  const end = fullStop ? '.' : '';
  const room = subjectChars - end.length;
  const space = subject.lastIndexOf(' ', room);
  return subject.slice(0, space > room / 2 ? space : room).replace(DANGLING, '') + end;
}

function wrapped(line: string, width: number): string {
  if (line.length <= width) return line;
  if (line.startsWith('Vralphy-')) return foldTrailer(line, width);
  if (OTHERS_TRAILER.test(line)) return line;
  return (line.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? []).join('\n');
}
