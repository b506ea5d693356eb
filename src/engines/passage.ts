import { textAt } from '../formats/json.ts';
import { describeTool, subjectOf } from './activity.ts';

/** One part of a transcript. `output` is a line that is not an event of any known engine. */
export interface Passage {
  kind: 'message' | 'action' | 'edit' | 'result' | 'error' | 'output';
  text: string;
}

export function passage(kind: Passage['kind'], text: string | undefined): Passage[] {
  return text?.trim() ? [{ kind, text }] : [];
}

/** A tool call and, where it writes a file, what it changes. */
export function toolCall(tool: string, input: unknown): Passage[] {
  const marked = (mark: string, ...fields: string[]) => {
    const text = fields.map((field) => textAt(input, field)).find(Boolean);
    return passage('edit', text?.trimEnd().replace(/^/gm, mark));
  };
  return [
    ...passage('action', describeTool(tool, subjectOf(input))),
    ...marked('- ', 'old_string', 'oldString'),
    ...marked('+ ', 'new_string', 'newString', 'content'),
    ...passage('edit', textAt(input, 'patchText')?.replace(/^\*\*\* (?:Begin|End) Patch\n?/gm, '')),
  ];
}
