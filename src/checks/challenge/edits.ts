import type { SyntaxNode } from '../syntax/node.ts';

/** Text to put in the place of a range of a file. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export function replace({ start, end }: { start: number; end: number }, text: string): Edit {
  return { start, end, text };
}

export function insert(at: number, text: string): Edit {
  return { start: at, end: at, text };
}

/** Insertions at one place keep their order. An edit inside an earlier one is dropped. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = '';
  let at = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < at) continue;
    result += source.slice(at, start) + text;
    at = end;
  }
  return result + source.slice(at);
}

/** The white space that starts the node's first line. */
export function indentOf({ source, start }: SyntaxNode): string {
  return /^[ \t]*/.exec(source.slice(source.lastIndexOf('\n', start - 1) + 1, start))?.[0] ?? '';
}

/** The text as a comment of the C family, with its lines unchanged. */
export function blockComment(text: string): string {
  return `/*\n${text.replaceAll('*/', '* /').replaceAll('/*', '/ *').replaceAll('//go:', '// go:')}\n*/`;
}
