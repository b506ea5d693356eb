import { parseRecord } from '../../documents/json.ts';

const TAIL_CHARS = 20_000;
/** An object that is a field's value is not the reviewer's own word, even when the outer one was never closed. */
const OBJECT_START = /\{(?<!": *\{)\s*"/g;

export interface Verdict {
  accepted: boolean;
  reason: string;
  tasks: { title: string; note: string }[];
}

/** The JSON object that ends a reviewer's message. With anything else there is no verdict. */
export function readVerdict(message: string): Verdict | null {
  const tail = message
    .slice(-TAIL_CHARS)
    .trimEnd()
    .replace(/\s?`+$/, '');
  for (const { index } of [...tail.matchAll(OBJECT_START)].reverse()) {
    const { verdict, reason, tasks } = parseRecord(tail.slice(index));
    if (verdict !== 'accept' && verdict !== 'reject') continue;
    const listed = Array.isArray(tasks) ? tasks.map(asTask) : [];
    return {
      accepted: verdict === 'accept',
      reason: textOf(reason) || 'no reason was given',
      tasks: listed
        .map(({ title, note }) => ({ title: textOf(title), note: textOf(note) }))
        .filter(({ title }) => title),
    };
  }
  return null;
}

function asTask(entry: unknown): Record<string, unknown> {
  return typeof entry === 'string' ? { title: entry } : Object(entry);
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : '';
}
