// Joins the lines that two tasks have inserted at the same place in a file.
//
// Each side's lines are cut into blocks: a line with all that is nested under it, by indentation or under a heading. So
// a block that both have added can appear once, and no line ends up under a heading or in a function of the other side's.

import { basename } from 'node:path';
import { diffArrays } from 'diff';
import { grammarOf } from '../../checks/syntax/grammars.ts';
import type { Sides } from '../../git/conflicts.ts';
import { importedFrom, namesDefinedBy } from './names.ts';

type Kind = 'prose' | 'settings' | 'code';

interface Block {
  /** The blank lines, comments and decorators above its head. */
  lead: string[];
  head: string;
  body: string[];
  /** Its indentation. A heading's is negative, and lower for a more important one. */
  depth: number;
}

const PROSE =
  /\.(?:mdx?|markdown|rst|adoc)$|^(?:change|news|history|authors|contributors|todo|release)[\w-]*(?:\.txt)?$/i;
const SETTINGS = /\.(?:ya?ml|toml|ini|cfg|conf|properties|txt|in|csv|tsv)$|^\.\w|^(?:go\.mod|CODEOWNERS)$/;
const SECTIONED = /\.(?:toml|ini|cfg)$|^\.editorconfig$/;
const CLOSES = /^\s*(?:[)\]}]|<\/|(?:end|fi|done|esac|else|elif|except|finally)\b)/;
const LEADS = /^\s*(?:$|\/\/|\/\*|\*[\s/]|\*$|#(?!include|define|import)|--\s|<!--|@[\w.]+(?:\(.*\))?\s*$)/;

/** Two files that were made under one name are seldom halves of one, unless they are modules, settings or lists. */
export function mayJoinNewFiles(path: string, { landed, work }: Sides): boolean {
  const firstLine = (text: string) => text.trimStart().split('\n', 1)[0];
  return (
    grammarOf(path) !== undefined ||
    /\.(?:ya?ml|toml)$|ignore$|requirements[^/]*$|\.env\.\w+$/.test(path) ||
    (kindOf(path) === 'prose' && (firstLine(landed) === firstLine(work) || (isListed(landed) && isListed(work))))
  );
}

/** `null` if both sides define one name, or if it is unclear whether a line that both have added should be there twice. */
export function mergeInsertions(path: string, { landed, work }: Pick<Sides, 'landed' | 'work'>): string | null {
  const linesOf = (text: string) => text.match(/.*\r?\n/g) ?? [];
  const [ours, theirs] = [linesOf(landed), linesOf(work)];
  // A lone carriage return, or a Unicode line separator, would be lost.
  if (ours.join('') !== landed || theirs.join('') !== work) return null;
  return joinLines(path, ours, theirs)?.join('') ?? null;
}

function joinLines(path: string, landedLines: string[], workLines: string[]): string[] | null {
  const [landed, work] = [blocksIn(path, landedLines), blocksIn(path, workLines)];
  const kind = kindOf(path);
  const isSame = (one: Block, other: Block) =>
    isHeading(one) ? one.head.trim() === other.head.trim() : codeOf(one) === codeOf(other);
  const hasTwin = (block: Block) => landed.blocks.some((other) => isSame(block, other));
  const names = (block: Block) => namesDefinedBy(path, [...block.lead, block.head, ...block.body], kind === 'prose');
  const taken = new Set(landed.blocks.flatMap(names));
  if (work.blocks.some((block) => !hasTwin(block) && names(block).some((name) => taken.has(name)))) return null;
  // Each task may need its own `count += 1`.
  const isStatement = (block: Block) => block.depth > 0 && names(block).length === 0 && !codeOf(block).endsWith(',');
  if (kind === 'code' && work.blocks.some((block) => hasTwin(block) && isStatement(block))) return null;

  const lines: string[] = [];
  const add = (more: readonly string[]) =>
    lines.push(...(lines.at(-1)?.trim() === '' ? withoutFirstBlanks(more) : more));
  for (const block of interleaved(landed.blocks, work.blocks, isSame)) {
    const twin = landed.blocks.includes(block) ? work.blocks.find((one) => isSame(block, one)) : undefined;
    const body = twin && isHeading(block) ? joinLines(path, block.body, twin.body) : block.body;
    if (body === null) return null;
    // The blank line under a heading would otherwise part the two sides' entries of one list.
    const continuesList =
      kind === 'prose' && block === work.blocks[0] && isListed(block.head) && isListed(lines.at(-1));
    if (!continuesList) add(block.lead);
    lines.push(block.head, ...body);
    if (block === landed.blocks.at(-1)) add(landed.tail);
    if ((twin ?? block) === work.blocks.at(-1) && !(twin && work.tail.join() === landed.tail.join())) add(work.tail);
  }
  // A side with no block has added only comments or blank lines.
  for (const { blocks, tail } of [landed, work]) if (blocks.length === 0) add(tail);
  return lines;
}

/** The blocks of both sides, each in its own order. Of two that are the same, only the landed one is there. */
function interleaved(landed: Block[], work: Block[], isSame: (one: Block, other: Block) => boolean): Block[] {
  const [ours, theirs] = [[...landed], [...work]];
  const isNew = (block: Block) => !landed.some((other) => isSame(block, other));
  const merged: Block[] = [];
  let [onlyLanded, onlyWork]: [Block[], Block[]] = [[], []];
  for (const { added, removed, count } of diffArrays(landed, work, { comparator: isSame })) {
    if (removed) onlyLanded = ours.splice(0, count);
    else if (added) onlyWork = theirs.splice(0, count).filter(isNew);
    else {
      merged.push(...inOrder(onlyLanded, onlyWork), ...ours.splice(0, count));
      theirs.splice(0, count);
      [onlyLanded, onlyWork] = [[], []];
    }
  }
  return [...merged, ...inOrder(onlyLanded, onlyWork)];
}

/** Deeper blocks go first, since they continue what is above the insertion. Imports are sorted, as formatters want. */
function inOrder(landed: Block[], work: Block[]): Block[] {
  const sourceOf = (block: Block) => importedFrom(codeOf(block))?.toLowerCase();
  const goesFirst = (one: Block, other: Block) => {
    const [source, otherSource] = [sourceOf(one), sourceOf(other)];
    if (one.depth !== other.depth) return one.depth > other.depth;
    return source !== undefined && (otherSource === undefined || source < otherSource);
  };
  const rest = [...work];
  const before = (block: Block) => {
    const count = rest.findIndex((one) => !goesFirst(one, block));
    return rest.splice(0, count < 0 ? rest.length : count);
  };
  return [...landed.flatMap((block) => [...before(block), block]), ...rest];
}

/** `tail` is what follows the last block: blank lines and comments. */
function blocksIn(path: string, lines: readonly string[]): { blocks: Block[]; tail: string[] } {
  const isProse = kindOf(path) === 'prose';
  const blocks: Block[] = [];
  let lead: string[] = [];
  let isFenced = false;
  for (const line of lines) {
    const open = blocks.at(-1);
    const depth = depthOf(path, line);
    const isInside: boolean = isFenced;
    if (isProse && /^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    if (isProse ? line.trim() === '' : LEADS.test(line)) lead.push(line);
    else {
      const closes = !isProse && (CLOSES.test(line) || (line.trim() === '{' && !open?.head.includes('{')));
      if (open && (isInside || depth > open.depth || (closes && depth === open.depth))) open.body.push(...lead, line);
      else blocks.push({ lead, head: line, body: [], depth });
      lead = [];
    }
  }
  return { blocks, tail: lead };
}

function depthOf(path: string, line: string): number {
  const level = kindOf(path) === 'prose' ? /^#{1,6}(?=\s)/.exec(line)?.[0].length : undefined;
  if (level) return level - 7;
  return SECTIONED.test(basename(path)) && line.startsWith('[') ? -1 : line.search(/\S/);
}

/** Each `[[table]]` of TOML is another entry of a list, however it is named. */
function isHeading({ depth, head }: Block): boolean {
  return depth < 0 && !head.startsWith('[[');
}

function isListed(line = ''): boolean {
  return /^(?:[-*+] | +\S)/.test(line);
}

function kindOf(path: string): Kind {
  const name = basename(path);
  return PROSE.test(name) ? 'prose' : SETTINGS.test(name) && !grammarOf(name) ? 'settings' : 'code';
}

function codeOf({ lead, head, body }: Block): string {
  return [...withoutFirstBlanks(lead), head, ...body].join('').trimEnd();
}

function withoutFirstBlanks(lines: readonly string[]): string[] {
  const first = lines.findIndex((line) => line.trim() !== '');
  return first < 0 ? [] : lines.slice(first);
}
