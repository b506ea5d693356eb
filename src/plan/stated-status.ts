// Authors state how far a piece of work is in its heading, in a `Status:` line below that, or in a table.

import { type Line, lineContent } from './lines.ts';
import { wordsOf } from './set-aside.ts';

export type Status = 'open' | 'done' | 'deferred' | 'blocked';

const WORDS: [Status, RegExp][] = [
  [
    'deferred',
    /^(?:deferred|postponed|skipped|cancell?ed|dropped|abandoned|descoped|won'?t \w+|on hold|not planned)\b/,
  ],
  ['blocked', /^(?:blocked|waiting (?:on|for))\b/],
  [
    'open',
    /^(?:not (?:yet )?(?:started|done|implemented|completed?)|unstarted|to ?do|pending|open|planned|in progress|wip|incomplete|partial(?:ly)?|ready(?: to start)?$)\b/,
  ],
  [
    'done',
    /^(?:all |fully )?(?:done|completed?|finished|implemented|shipped|merged|fixed|resolved|closed|landed|passed)\b/,
  ],
];
const TICK = /[✅✓✔☑]|\[x\]/iu;
const UNTICKED = /[⬜☐🔲⏳🚧🔄]|\[ \]/u;
const STATUS_LINE = /(?:^[^\p{L}\d]{0,8}|[|·] *[*_]{0,2})status[*_]{0,2} ?[:：]([^|]*)/iu;
/** The end of a heading, if brackets, a dash or capitals set it apart from the name. */
const HEADING_SUFFIX = /[([]([^()[\]]+)[)\]]\W*$|\s[-–—]\s([^-–—]{1,16})$|\s([A-Z][A-Z ]{3,15})\W*$/;
const MOST_LINES_READ = 200;
const MOST_HEADING_CHARS = 200;

export function statusIn(text: string): Status | null {
  const words = wordsOf(text);
  const named = WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  return named ?? statusBySymbol(text);
}

function statusBySymbol(text: string): Status | null {
  return TICK.test(text) ? 'done' : UNTICKED.test(text) ? 'open' : null;
}

export function statusInHeading(name: string): Status | null {
  if (name.length > MOST_HEADING_CHARS) return null;
  const suffix = HEADING_SUFFIX.exec(name)?.slice(1).find(Boolean) ?? '';
  // "Orders (pending payment)" states no status.
  const isStatus =
    wordsOf(suffix.replace(/[\d-]{4,}/, '')).split(' ').length === 1 || /^\W*(?:not|in|on) /i.test(suffix);
  return (isStatus ? statusIn(suffix) : null) ?? statusBySymbol(name);
}

/** The `Status:` line between a heading and the next one. An indented one is about the item above it. */
export function statusBelow(lines: readonly Line[], heading: number): { status: Status; text: string } | null {
  for (const line of lines.slice(heading + 1, heading + MOST_LINES_READ)) {
    if (line.kind === 'heading') break;
    const value =
      line.kind === 'verbatim' || /\s\s|\t/.test(line.lead) ? null : STATUS_LINE.exec(lineContent(line))?.[1];
    const status = value ? statusIn(value) : null;
    if (value && status) return { status, text: `Status: ${value.replace(/[*_`]/g, '').trim()}` };
  }
  return null;
}
