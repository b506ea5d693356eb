import { parseJson, textAt } from '../formats/json.ts';
import { claudePassages } from './claude/transcript.ts';
import { codexPassages } from './codex/transcript.ts';
import { logFields } from './opencode/log-line.ts';
import { openCodePassages } from './opencode/transcript.ts';
import { type Passage, passage } from './passage.ts';

/** What a person wants to read of one line of any engine's output. The engines share no event type but `error`. */
export function passagesOf(line: string): Passage[] {
  const asItIs = passage('output', line);
  if (!line.trimStart().startsWith('{')) return (logFields(line)?.level ?? 'ERROR') === 'ERROR' ? asItIs : [];
  const event = parseJson(line);
  return claudePassages(event) ?? codexPassages(event) ?? openCodePassages(event) ?? errorIn(event) ?? asItIs;
}

function errorIn(event: unknown): Passage[] | null {
  const text =
    textAt(event, 'message') ?? textAt(event, 'error', 'message') ?? textAt(event, 'error', 'data', 'message');
  return textAt(event, 'type') === 'error' && text ? passage('error', text) : null;
}
