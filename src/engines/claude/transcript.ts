import { listAt, textAt, valueAt } from '../../formats/json.ts';
import { type Passage, passage, toolCall } from '../passage.ts';

export function claudePassages(event: unknown): Passage[] | null {
  const blocks = listAt(event, 'message', 'content');
  switch (textAt(event, 'type')) {
    case 'assistant':
      return blocks.flatMap((block) =>
        textAt(block, 'type') === 'tool_use'
          ? toolCall(textAt(block, 'name') ?? 'a tool', valueAt(block, 'input'))
          : passage('message', textAt(block, 'text')),
      );
    case 'user':
      return blocks.flatMap((block) => {
        const parts = listAt(block, 'content').flatMap((part) => textAt(part, 'text') ?? []);
        return passage(valueAt(block, 'is_error') ? 'error' : 'result', textAt(block, 'content') ?? parts.join('\n'));
      });
    case 'result':
      return passage('message', textAt(event, 'result'));
    case 'system':
      return textAt(event, 'subtype') === 'api_retry'
        ? passage('error', `retrying a request: ${textAt(event, 'error') ?? 'it failed'}`)
        : [];
    case 'rate_limit_event':
    case 'tool_progress':
      return [];
    default:
      return null;
  }
}
