import { plainText } from '../../formats/text.ts';

/** Each type of lesson, and the heading that it stands under. */
export const MEMORY_TYPES = { pattern: 'Patterns', decision: 'Decisions', fix: 'Fixes', context: 'Context' } as const;

export type MemoryType = keyof typeof MEMORY_TYPES;

export interface Memory {
  id: string;
  type: MemoryType;
  content: string;
  tags: string[];
  /** `2027-01-31`, or empty. */
  created: string;
}

const SECTION = /^##\s+(.*)/;
const ENTRY = /^###\s+(mem-\d+-[\da-z]+)/i;
const HEADING = /^#{1,3}\s/;
const DETAILS = /^\s*<!--\s*(?:tags:([^|]*))?(?:\|\s*)?(?:created:\s*([\d-]+)\s*)?-->\s*$/i;
const CONFLICT_MARK = /^(?:<{7}|={7}|>{7}|\|{7})(?: |$)/;

/** The type that a word or a heading names, in the singular or the plural. */
export function memoryTypeOf(word: string): MemoryType | undefined {
  const types = Object.keys(MEMORY_TYPES) as MemoryType[];
  return types.find((type) => new RegExp(`^${type}(?:e?s)?\\b`, 'i').test(word.trim()));
}

export function tagsIn(list: string): string[] {
  const tags = list.split(',').map((tag) =>
    tag
      .toLowerCase()
      .replace(/[\s|<>\p{Cc}]+/gu, ' ')
      .trim(),
  );
  return [...new Set(tags.filter(Boolean))];
}

/** The lessons in a file, in its order. Whatever else it holds is ignored. */
export function parseMemories(text: string): Memory[] {
  return entriesOf(plainText(text).split('\n')).flatMap(({ memory }) => (memory.content ? [memory] : []));
}

/** The file with one more lesson at the end of its type's section, and all else as it was. */
export function withMemory(text: string | null, memory: Memory): string {
  return edited(text?.trim() ? text : '# Memories\n', (lines) => {
    const start = lines.findIndex((line) => memoryTypeOf(SECTION.exec(line)?.[1] ?? '') === memory.type);
    const next = start < 0 ? -1 : lines.findIndex((line, at) => at > start && /^##?\s/.test(line));
    const [before, after] = next < 0 ? [lines, []] : [lines.slice(0, next), lines.slice(next)];
    const heading = start < 0 ? [`## ${MEMORY_TYPES[memory.type]}`, ''] : [];
    return [before.join('\n').trimEnd(), '', ...heading, entryOf(memory), '', ...after];
  });
}

export function withoutMemory(text: string, id: string): string {
  return edited(text, (lines) => {
    const gone = entriesOf(lines).filter(({ memory }) => memory.id === id);
    return lines.filter((_line, at) => !gone.some(({ start, end }) => at >= start && at < end));
  });
}

function entryOf({ id, content, tags, created }: Memory): string {
  const quoted = content.split('\n').map((line) => `> ${line}`.trimEnd());
  return [`### ${id}`, ...quoted, `<!-- tags: ${tags.join(', ')} | created: ${created} -->`].join('\n');
}

function edited(text: string, edit: (lines: string[]) => string[]): string {
  const lines = edit(plainText(text).split('\n'));
  return `${lines.join('\n').trimEnd()}\n`.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
}

/** An entry runs from its heading to its comment and the blank line after that, or else to the next heading. */
function entriesOf(lines: string[]): { memory: Memory; start: number; end: number }[] {
  let type: MemoryType = 'context';
  return lines.flatMap((line, start) => {
    const section = SECTION.exec(line)?.[1];
    if (section !== undefined) type = memoryTypeOf(section) ?? 'context';
    const id = ENTRY.exec(line)?.[1]?.toLowerCase();
    if (id === undefined) return [];
    let end = start + 1;
    while (end < lines.length && !HEADING.test(lines[end] ?? '') && !DETAILS.test(lines[end] ?? '')) end++;
    const body = lines.slice(start + 1, end).filter((text) => !CONFLICT_MARK.test(text));
    const [details, tags = '', created = ''] = DETAILS.exec(lines[end] ?? '') ?? [];
    if (details) end += lines[end + 1]?.trim() === '' ? 2 : 1;
    const content = body
      .map((text) => text.replace(/^\s*> ?/, ''))
      .join('\n')
      .trim();
    return [{ memory: { id, type, content, tags: tagsIn(tags), created }, start, end }];
  });
}
