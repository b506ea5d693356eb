import { numberAt, textAt, valueAt } from '../../formats/json.ts';
import { type Passage, passage, toolCall } from '../passage.ts';

export function openCodePassages(event: unknown): Passage[] | null {
  const part = valueAt(event, 'part');
  switch (textAt(event, 'type')) {
    case 'text':
      return valueAt(part, 'synthetic') === true ? [] : passage('message', textAt(part, 'text'));
    case 'tool_use': {
      const state = valueAt(part, 'state');
      const code = numberAt(state, 'metadata', 'exit');
      return [
        ...toolCall(textAt(part, 'tool') ?? 'a tool', valueAt(state, 'input')),
        ...passage('result', textAt(state, 'output')),
        ...passage('error', code ? `exit code ${code}` : textAt(state, 'error')),
      ];
    }
    case 'reasoning':
    case 'step_start':
    case 'step_finish':
      return [];
    default:
      return null;
  }
}
