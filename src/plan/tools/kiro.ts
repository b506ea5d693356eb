// Kiro: `.kiro/specs/NAME/tasks.md` has `- [ ] 2.1 title` above `_Requirements: 1.3_`, which is the third criterion of
// `### Requirement 1` in `requirements.md`. The spec of a bug fix is `bugfix.md`, whose criteria carry their whole number.

import { type CriterionStart, headingLevel, type ListFormat, type SpecLines } from './list-format.ts';
import { idFinder } from './mentions.ts';

const REQUIREMENT =
  'requirements?|reqs?|requisitos?|requerimientos?|exigences?|anforderung(?:en)?|требовани[ея]|yêu cầu|需求|要件|要求|요구 ?사항';
const HEADING = new RegExp(String.raw`^ {0,3}#{2,4}[\s*]+(?:${REQUIREMENT})[\s-]*(\d+(?:\.\d+)?)`, 'iu');
const CITATION = new RegExp(
  String.raw`(?<![a-z])(?:${REQUIREMENT})(?:[*_\s]*[:：](.*)|\s+((?:\d[\d.]*|[\s,&–-]|and)+))`,
  'giu',
);
const NUMBERED = /^ ?(\d+)[.)]\s+/;
const FULLY_NUMBERED = /^ ?(?:[-*+] )?[*_]*(\d+\.\d+)[.:]?[*_]*\s+/;
const CRITERIA_LABEL = /^(?:#+ |\*\*)\W*acceptance criteria/i;

const numbersIn = idFinder(String.raw`\d{1,3}(?:\.\d{1,3}){0,2}`);

export const KIRO: ListFormat = {
  name: 'Kiro',
  folder: /(?:^|\/)\.kiro\/specs\/.+$/,
  isList: (text, isInFolder) => isInFolder || /^\W*_requirements: *\d/im.test(text),
  spec: 'requirements.md',
  designs: ['design.md'],
  principles: ['.kiro/steering'],
  marksProgress: true,
  allowsUnnumbered: true,
  meetsWholeSpec: false,
  citedIn: (text) =>
    [...text.matchAll(CITATION)].flatMap(([, afterColon, bare]) =>
      numbersIn((afterColon ?? bare ?? '').replace(/\([^()]*\)/g, ' ')),
    ),
  criteriaIn(lines) {
    const isBugFix = lines.some((line) => /^#+ (?:expected|unchanged) behaviou?r \(/i.test(line ?? ''));
    const found = isBugFix ? behaviourIn(lines) : requirementsIn(lines);
    return found.length > 0 ? found : null;
  },
};

function requirementsIn(lines: SpecLines): CriterionStart[] {
  return lines.flatMap((line, start) => {
    const [label, id] = HEADING.exec(line ?? '') ?? [];
    if (!line || !label || !id) return [];
    const level = headingLevel(line) ?? 0;
    let end = start + 1;
    while (
      end < lines.length &&
      (headingLevel(lines[end] ?? '') ?? Infinity) > level &&
      !HEADING.test(lines[end] ?? '')
    )
      end++;
    const labelled = lines.slice(start, end).findIndex((one) => CRITERIA_LABEL.test(one ?? ''));
    const criteria = numberedIn(lines, start + Math.max(0, labelled), end, id);
    return criteria.length > 0 ? criteria : { id, text: line.slice(label.length).replace(/^\W+/, ''), line: start + 1 };
  });
}

function numberedIn(lines: SpecLines, first: number, end: number, requirement: string): CriterionStart[] {
  let number = 0;
  return lines.slice(first, end).flatMap((line, offset) => {
    const [label, typed = ''] = FULLY_NUMBERED.exec(line ?? '') ?? NUMBERED.exec(line ?? '') ?? [];
    if (!line || !label) return [];
    // Markdown counts on by itself in a list whose items are all typed as "1.".
    number = Math.max(number + 1, Number(typed.split('.').at(-1)));
    const id = typed.includes('.') ? typed : `${requirement}.${number}`;
    return { id, text: line.slice(label.length), line: first + offset + 1 };
  });
}

/** The numbered statements of the defect itself are what must stop being true, so they are no criteria. */
function behaviourIn(lines: SpecLines): CriterionStart[] {
  let isDefect = false;
  return lines.flatMap((line, at) => {
    if (line && headingLevel(line)) isDefect = /current behaviou?r|defect/i.test(line);
    const [label, id] = FULLY_NUMBERED.exec(line ?? '') ?? [];
    return line && label && id && !isDefect ? { id, text: line.slice(label.length), line: at + 1 } : [];
  });
}
