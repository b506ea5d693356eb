// GitHub's spec-kit: `specs/001-name/tasks.md` has `- [ ] T010 [P] [US1] title`, and `spec.md` has the stories and `FR-001`.

import { type CriterionStart, headingLevel, type ListFormat, type SpecLines } from './list-format.ts';
import { idFinder } from './mentions.ts';

const REQUIREMENT = String.raw`(?:N?FR|SC|[ST]R)-(?:[A-Z]{1,8}-)?\d+(?:\.\d+)*[a-z]?`;
const DEFINITION = new RegExp(
  String.raw`^(?:[\s>|]|#+ |[-*+•–] |\d+[.)] |\[[ x]\])*[*_\x60[]*(${REQUIREMENT})(?![\w,/-])[*_\x60\]]*\s*[:：.|–—-]?[*_]*\s*`,
  'i',
);
const STORY =
  /(?:\buser story|\bUS|^#+ story|ストーリー|[户戶者]故事|스토리|\bhist[oó]ria de usu[aá]rio)[ -]?(\d{1,3})(?!\d)(?:[.-](?:AS|AC)?(\d{1,2})(?!\d))?/giu;
const SCENARIOS = /^\W*acceptance (?:scenarios|criteria|tests)/i;
const NAMED_SCENARIO = /^(?:#+ |\*\*)scenario \d+\W*/i;
const ITEM = /^ ?(?:[-*+•–]|\d+[.)])\s+(?:\[[ x]\] )?/i;
/** In another language the three words differ, and are still bold. */
const GIVEN_WHEN_THEN = /\bgiven\b.*\b(?:when|then)\b|^\W*given\b|(?:\*\*[^*]+\*\*[^*]+){3}/i;

const requirementsIn = idFinder(REQUIREMENT);

export const SPEC_KIT: ListFormat = {
  name: 'spec-kit',
  folder: /(?:^|\/)specs\/[^/]+$/,
  isList: (text, isInFolder) =>
    /\[.?\][\s*_`[]*T-?\d{3}/i.test(text) && (isInFolder || /\[(?:P|US\d+)\]|^#+ phase \d/im.test(text)),
  spec: 'spec.md',
  designs: ['plan.md', 'data-model.md', 'contracts', 'research.md', 'quickstart.md'],
  principles: ['.specify/memory/constitution.md', 'memory/constitution.md'],
  marksProgress: false,
  allowsUnnumbered: false,
  meetsWholeSpec: true,
  citedIn: (text) => [...storiesIn(text), ...requirementsIn(text.replace(/(?<=\d)\/(?=[A-Z]+-\d)/g, ', '))],
  criteriaIn(lines) {
    const found = [...scenariosIn(lines), ...definitionsIn(lines)].sort((one, other) => one.line - other.line);
    return found.length > 0 ? found : null;
  },
};

/** `US1` for a story, and `US1.2` for its second scenario. */
export function storiesIn(text: string): string[] {
  return [...text.matchAll(STORY)].map(([, story, scenario]) => `US${Number(story)}${scenario ? `.${scenario}` : ''}`);
}

function definitionsIn(lines: SpecLines): CriterionStart[] {
  return lines.flatMap((line, at) => {
    const [label, id] = DEFINITION.exec(line ?? '') ?? [];
    // A bare id in the middle of a paragraph is only a sentence that has wrapped.
    const isWrapped = id !== undefined && label?.trim() === id && Boolean(lines[at - 1]?.trim());
    return line && label && id && !isWrapped
      ? { id: id.replace(/^.*-/, (kind) => kind.toUpperCase()), text: line.slice(label.length), line: at + 1 }
      : [];
  });
}

/** Scenarios are numbered within their story. Older specs have one list of them and no stories, which gives `AS1`. */
function scenariosIn(lines: SpecLines): CriterionStart[] {
  const found: CriterionStart[] = [];
  const counts = new Map<string, number>();
  let section: { prefix: string; level: number } | null = null;
  let place: 'story' | 'list' | 'named' = 'story';
  for (const [at, line] of lines.entries()) {
    if (!line) continue;
    const level = headingLevel(line);
    const [story] = level ? storiesIn(line) : [];
    if (level && section && level <= section.level) section = null;
    if (level && story) [section, place] = [{ prefix: `${story}.`, level }, 'story'];
    else if (level && !section && /acceptance scenarios/i.test(line)) section = { prefix: 'AS', level };
    if (!section || DEFINITION.test(line)) continue;

    const named = NAMED_SCENARIO.exec(line);
    if (named) place = 'named';
    else if (SCENARIOS.test(line)) place = 'list';
    else if (level || /^\*\*[^*]+(?:\*\*:|:\*\*)/.test(line)) place = 'story';
    const isScenario = place === 'list' || (place === 'story' && GIVEN_WHEN_THEN.test(line));
    const label = named ?? (isScenario ? ITEM.exec(line) : null);
    if (!label) continue;
    const number = (counts.get(section.prefix) ?? 0) + 1;
    counts.set(section.prefix, number);
    found.push({ id: section.prefix + number, text: line.slice(label[0].length), line: at + 1 });
  }
  return found;
}
