import { listAt, parseRecord, textAt } from '../../formats/json.ts';

const TAIL_CHARS = 20_000;
/** An object that is a field's value is not the reviewer's own word, even when the outer one was never closed. */
const OBJECT_START = /\{(?<!": *\{)\s*"/g;

export interface Verdict {
  accepted: boolean;
  reason: string;
  tasks: { title: string; note: string }[];
  /** On a dispute: the owner has to decide, and `reason` is the question. */
  asks?: boolean;
  /** On a dispute: the wrong commands, counted from 1. */
  withdraw?: number[];
}

/** The JSON object that ends a reviewer's message. With anything else there is no verdict. */
export function readVerdict(message: string, { mayAsk = false } = {}): Verdict | null {
  const tail = message
    .slice(-TAIL_CHARS)
    .trimEnd()
    .replace(/\s?`+$/, '');
  for (const { index } of [...tail.matchAll(OBJECT_START)].reverse()) {
    const object = parseRecord(tail.slice(index));
    const { verdict } = object;
    if (verdict !== 'accept' && verdict !== 'reject' && !(mayAsk && verdict === 'ask')) continue;
    return {
      accepted: verdict === 'accept',
      reason: textAt(object, 'reason')?.trim() || 'no reason was given',
      tasks: listAt(object, 'tasks').flatMap(taskIn),
      ...(mayAsk && { asks: verdict === 'ask', withdraw: listAt(object, 'withdraw').map(Number) }),
    };
  }
  return null;
}

function taskIn(entry: unknown): Verdict['tasks'] {
  const title = (textAt(entry) ?? textAt(entry, 'title'))?.trim();
  return title ? [{ title, note: textAt(entry, 'note')?.trim() ?? '' }] : [];
}
