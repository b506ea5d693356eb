import { readHead } from './head.ts';
import { isNested, type Line, type LineRange, lineContent, readLine } from './lines.ts';
import { type Numbering, numberingOf } from './numbering.ts';
import type { Box } from './outline.ts';

/** A heading with all that is under it. A list item such as `- Task 3: Search`, with what it nests, is one too. */
export interface Section extends LineRange {
  /** Without any box or id. */
  name: string;
  id: string | null;
  numbering: Numbering | null;
  isItem: boolean;
  /** Where its own text ends: at its first subsection, or else at its end. */
  ownEnd: number;
  parent: Section | null;
  children: Section[];
  /** Those of its subsections too. */
  boxes: Box[];
}

export function headingText(line: Line): string {
  return lineContent(line)
    .replace(/\s#+$|<\/?(?:summary|b|strong)>|\*\*|__/g, '')
    .replace(/:$/, '')
    .trim();
}

/** What a line would say if it began with an open box. */
export function headWithoutBox(line: Line) {
  return readHead(readLine(`- [ ] ${lineContent(line).replace(/\s#+$/, '')}`));
}

/** The sections in the order of the file. The first is the whole document, and has no heading. */
export function sectionsOf(lines: readonly Line[], boxes: readonly Box[]): [Section, ...Section[]] {
  const end = lines.length;
  const blank = { name: '', id: null, numbering: null, isItem: false, end, ownEnd: end, parent: null };
  const document: Section = { ...blank, line: -1, children: [], boxes: [] };
  const sections: [Section, ...Section[]] = [document];
  const boxAt = new Map(boxes.map((box) => [box.line, box]));
  let open = document;
  for (const [at, line] of lines.entries()) {
    const isHeading = line.kind === 'heading' && !/\s\s|\t/.test(line.lead);
    for (let own = lines[open.line]; own && open.parent; own = lines[open.line]) {
      const ends = open.isItem ? line.kind !== 'blank' && !isNested(own, line) : isHeading && line.level <= own.level;
      if (!ends) break;
      open.end = at;
      open.ownEnd = Math.min(open.ownEnd, at);
      open = open.parent;
    }
    const box = boxAt.get(at);
    const named = isHeading || (line.kind === 'item' && !box && /\d/.test(line.text)) ? nameOf(line, box) : null;
    if (named && (isHeading || named.numbering?.kind === 'task')) {
      open.ownEnd = Math.min(open.ownEnd, at);
      open = { ...blank, ...named, isItem: !isHeading, line: at, parent: open, children: [], boxes: [] };
      open.parent?.children.push(open);
      sections.push(open);
    }
    if (box) for (const section of withAncestors(open)) section.boxes.push(box);
  }
  return sections;
}

function nameOf(line: Line, box: Box | undefined): Pick<Section, 'name' | 'id' | 'numbering'> {
  const { id = null, title = '' } = box ?? headWithoutBox(line) ?? {};
  const name = title.replace(/\*\*|__|:$/g, '').trim();
  return { name, id, numbering: numberingOfTitle({ id, title: name }) };
}

/** An id counts as the author's number where the title has none. */
export function numberingOfTitle({ id, title }: Pick<Box, 'id' | 'title'>): Numbering | null {
  return numberingOf(title) ?? (id === null ? null : numberingOf(`${id} ${title}`));
}

/** The section, and then each one around it. */
export function withAncestors(section: Section | null): Section[] {
  const chain: Section[] = [];
  for (let one = section; one; one = one.parent) chain.push(one);
  return chain;
}

export function contains({ line, end }: LineRange, at: number): boolean {
  return at >= line && at < end;
}
