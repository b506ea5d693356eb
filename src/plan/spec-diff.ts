import { diffArrays } from 'diff';
import { plainText } from '../formats/text.ts';
import { normalizedSpec, readCriteria } from './criteria.ts';

const BLOCK = /^ *(`{3,}|~{3,})[^]*?^ *\1|^ *#.*|^[ \t]*\S.*(?:\n(?![ \t]*(?:$|[-*+•] |\d+[.)] |[#|]|`{3}|~{3})).*)*/gm;
/** Texts that differ in more blocks are shown as replaced whole, since comparing them takes quadratic time. */
const MOST_DIFFERENCES = 2000;

/** A spec's headings, paragraphs, items, table rows and fenced blocks, each with the lines that it wraps onto. */
export function blocksOf(text: string): string[] {
  return plainText(text).match(BLOCK) ?? [];
}

/** The blocks that were removed and added, below the heading that each is under. What was only reformatted is left out. */
export function specDiff(before: string, after: string): string {
  const [old, now] = [blocksOf(before), blocksOf(after)];
  const runs = diffArrays(old.map(normalizedSpec), now.map(normalizedSpec), { maxEditLength: MOST_DIFFERENCES }) ?? [
    { removed: true, added: false, count: old.length },
    { removed: false, added: true, count: now.length },
  ];
  const lines: string[][] = [];
  let heading: string | undefined;
  for (const { added, removed, count } of runs) {
    const [from, to] = [added ? [] : old.splice(0, count), removed ? [] : now.splice(0, count)];
    if (!added && !removed) {
      heading = to.findLast((block) => block.trimStart().startsWith('#')) ?? heading;
      continue;
    }
    if (heading) lines.push([`@@ ${heading.trim()}`]);
    heading = undefined;
    lines.push((added ? to : from).map((block) => block.replace(/^/gm, added ? '+ ' : '- ')));
  }
  return lines.flat().join('\n');
}

/** The ids of the numbered criteria that one text has and a later one lacks. */
export function deletedCriteria(before: string, after: string): string[] {
  const kept = new Set(readCriteria(after).map(({ id }) => id));
  return readCriteria(before).flatMap(({ id }) => (id === null || kept.has(id) ? [] : id));
}
