const TAIL_CHARS = 20_000;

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
  for (const { index } of [...tail.matchAll(/\{\s*"/g)].reverse()) {
    const { verdict, reason, tasks } = parseObject(tail.slice(index));
    if (verdict !== 'accept' && verdict !== 'reject') continue;
    const listed: Record<string, unknown>[] = Array.isArray(tasks) ? tasks.map(Object) : [];
    return {
      accepted: verdict === 'accept',
      reason: textOf(reason),
      tasks: listed
        .map(({ title, note }) => ({ title: textOf(title), note: textOf(note) }))
        .filter(({ title }) => title),
    };
  }
  return null;
}

function parseObject(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text);
  } catch {
    return {};
  }
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : '';
}
