// A task such as scaffolding cites no criterion, yet it chooses the ports, names and formats that the specs have fixed.

import { groupBy } from '../../formats/group-by.ts';
import { linesWithin, overlapWith } from '../../formats/relevance.ts';
import { clip, oneLine, plainText } from '../../formats/text.ts';
import { counted, fenced, paragraphs } from '../../formats/wording.ts';
import { blocksOf } from '../../plan/spec-diff.ts';

const NAMES_CHARS = 1200;
const STATEMENT_CHARS = 400;
const SENTENCE_END = /(?<=[a-z\d`)][.!?]) (?=[A-Z])/;
/** Signs that a statement fixes a value, each with how likely other work is to depend on that value. */
const SIGNS: [RegExp, number][] = [
  [/\bports?\b.{0,40}\d{2}|(?:localhost|\d\.\d+\.\d+):\d{2}/i, 12],
  [/\b[A-Z][A-Z\d]+_[A-Z\d_]+\b|\w:\/\//, 5],
  [/\b(?:named|called|written in|built (?:with|on)|stored? (?:in|as)|depend\w*|version|format)\b/i, 3],
  [/`|~~~|(?:^|\s)(?:--|\/)[a-z]|\w\.[a-z]{2,4}\b/, 2],
  [/\b[A-Z]{3,}\b|(?<!AC)\b\d|"/, 1],
];

export interface SpecText {
  path: string;
  text: string;
}

interface Statement extends SpecText {
  weight: number;
}

/** The specs for a brief, in about `maxChars`: whole if they fit, or else their names and the values that they fix. */
export function specOverview(specs: readonly SpecText[], about: string, maxChars: number): string {
  if (specs.length === 0) return '';
  const lead =
    'Your task cites no criterion of these, so build only what it asks for. But where they give a port, a name, a path or a format, use that one, since other tasks will rely on it.';
  const whole = specs.map(({ path, text }) => `== ${path}\n${plainText(text).trim()}`).join('\n\n');
  if (whole.length <= maxChars) return paragraphs("# The project's specs", lead, fenced(whole));

  const relevance = overlapWith(
    about,
    specs.map(({ text }) => text),
  );
  const ranked = specs.toSorted((one, other) => relevance(other.text) - relevance(one.text));
  const names = linesWithin(
    ranked.map(({ path }) => path),
    NAMES_CHARS,
    (count) => `and ${count} more`,
  );
  const chosen = weightiest(ranked, about, maxChars - names.length);
  const quotes = [...groupBy(chosen, ({ path }) => path)].map(([path, ofSpec]) =>
    [`== ${path}`, ...ofSpec.map(({ text }) => text)].join('\n'),
  );
  return paragraphs(
    "# The project's specs",
    lead,
    `${counted(specs.length, 'file')}:\n${fenced(names)}`,
    quotes.length > 0 &&
      `These are single sentences from them. Before you choose a value that they do not give, search the files for it.\n${fenced(quotes.join('\n\n'))}`,
  );
}

/** As many statements as fit, in their order. Each counts for less than the one before it in its spec, so all specs get a turn. */
function weightiest(specs: readonly SpecText[], about: string, maxChars: number): Statement[] {
  const bySpec = specs.map(statementsOf);
  const all = bySpec.flat();
  const relevance = overlapWith(
    about,
    all.map(({ text }) => text),
  );
  const scored = bySpec.flatMap((ofSpec) =>
    ofSpec
      .map((statement) => ({ statement, score: statement.weight + Math.min(relevance(statement.text), 6) }))
      .sort((one, other) => other.score - one.score)
      .map(({ statement, score }, rank) => ({ statement, score: score / (1 + rank / 4) })),
  );
  const [chosen, paths] = [new Map<string, Statement>(), new Set<string>()];
  let room = maxChars;
  for (const { statement } of scored.sort((one, other) => other.score - one.score)) {
    const size = statement.text.length + 1 + (paths.has(statement.path) ? 0 : statement.path.length + 5);
    if (size > room || chosen.has(statement.text)) continue;
    room -= size;
    chosen.set(statement.text, statement);
    paths.add(statement.path);
  }
  return all.filter((statement) => chosen.get(statement.text) === statement);
}

function statementsOf({ path, text }: SpecText): Statement[] {
  const parts = blocksOf(text)
    .filter((block) => !/^ *#/.test(block))
    .flatMap((block) => (/^ *(?:```|~~~|\|)/.test(block) ? block : oneLine(block).split(SENTENCE_END)));
  return parts.flatMap((part, at) => {
    const shown = clip(part, STATEMENT_CHARS);
    // The first sentence says what the spec is about.
    const weight = SIGNS.reduce((sum, [sign, worth]) => sum + (sign.test(shown) ? worth : 0), at === 0 ? 2 : 0);
    return weight > 0 ? { path, text: shown, weight } : [];
  });
}
