import { parseJson, textAt } from '../formats/json.ts';
import { claudePassages } from './claude/transcript.ts';
import { codexPassages } from './codex/transcript.ts';
import { logFields } from './opencode/log-line.ts';
import { openCodePassages } from './opencode/transcript.ts';
import { type Passage, passage } from './passage.ts';

/** The readable parts of one line of output. The engine need not be known: only `error` is an event type of several. */
export function passagesOf(line: string): Passage[] {
  const raw = passage('output', line);
  if (!line.trimStart().startsWith('{')) return (logFields(line)?.level ?? 'ERROR') === 'ERROR' ? raw : [];
  const event = parseJson(line);
  return claudePassages(event) ?? codexPassages(event) ?? openCodePassages(event) ?? errorIn(event) ?? raw;
}

function errorIn(event: unknown): Passage[] | null {
  const text =
    textAt(event, 'message') ?? textAt(event, 'error', 'message') ?? textAt(event, 'error', 'data', 'message');
  return textAt(event, 'type') === 'error' && text ? passage('error', text) : null;
}
