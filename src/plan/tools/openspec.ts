// OpenSpec: `openspec/changes/ID/tasks.md` has `- [ ] 1.1 title`, and the change's `specs/` have `### Requirement: name`.

import { oneLine } from '../../formats/text.ts';
import { type CriterionStart, headingLevel, type ListFormat, type SpecLines } from './list-format.ts';

const REQUIREMENT = /^ {0,3}#{2,4}\s+requirement\s*[:：]\s*(\S.*)/i;
const OPERATION = /^ {0,3}#{1,2}\s+(added|modified|removed|renamed)\s+requirements/i;

export const OPENSPEC: ListFormat = {
  name: 'OpenSpec',
  folder: /(?:^|\/)openspec\/changes\/(?:archive\/)?[^/]+$/,
  isList: (_text, isInFolder) => isInFolder,
  spec: 'specs',
  designs: ['proposal.md', 'design.md'],
  principles: ['openspec/project.md', 'openspec/config.yaml'],
  marksProgress: false,
  allowsUnnumbered: true,
  meetsWholeSpec: true,
  citedIn: () => [],
  criteriaIn(lines) {
    if (!lines.some((line) => OPERATION.test(line ?? '') || REQUIREMENT.test(line ?? ''))) return null;
    return requirementsIn(lines).filter(({ operation }) => !/removed|renamed/i.test(operation));
  },
};

/** The names of the requirements that a change removes. */
export function withdrawnIn(lines: SpecLines): string[] {
  return requirementsIn(lines).flatMap(({ id, operation }) => (/removed/i.test(operation) ? id : []));
}

function requirementsIn(lines: SpecLines): (CriterionStart & { operation: string })[] {
  let operation = '';
  return lines.flatMap((line, at) => {
    const name = REQUIREMENT.exec(line ?? '')?.[1];
    if (line && name === undefined && (headingLevel(line) ?? 3) < 3) operation = OPERATION.exec(line)?.[1] ?? '';
    const id = name && idOf(name);
    return id ? { id, text: `${name}:`, line: at + 1, operation } : [];
  });
}

/** A requirement's id is its name, without the signs that separate ids in trailers, plans and exams. */
function idOf(name: string): string {
  return oneLine(name.replace(/<!--.*-->|[*`]/g, '').replace(/[,;:：#]/g, ' '));
}
