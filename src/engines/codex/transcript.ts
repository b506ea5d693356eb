import { numberAt, textAt, valueAt } from '../../formats/json.ts';
import { describeTool } from '../activity.ts';
import { type Passage, passage } from '../passage.ts';
import { commandOf, describeChange } from './decoder.ts';

export function codexPassages(event: unknown): Passage[] | null {
  const item = valueAt(event, 'item');
  switch (textAt(event, 'type')) {
    case 'item.started':
      return textAt(item, 'type') === 'command_execution'
        ? passage('action', describeTool('bash', commandOf(item)))
        : [];
    case 'item.completed':
      return completed(item);
    case 'turn.failed':
      return passage('error', textAt(event, 'error', 'message'));
    case 'item.updated':
    case 'thread.started':
    case 'turn.started':
    case 'turn.completed':
      return [];
    default:
      return null;
  }
}

function completed(item: unknown): Passage[] | null {
  const status = textAt(item, 'status');
  switch (textAt(item, 'type')) {
    case 'agent_message':
      return passage('message', textAt(item, 'text'));
    case 'command_execution': {
      const code = numberAt(item, 'exit_code');
      const failure = status === 'completed' ? [] : passage('error', code ? `exit code ${code}` : status);
      return [...passage('result', textAt(item, 'aggregated_output')), ...failure];
    }
    case 'file_change':
      return [...passage('action', describeChange(item)), ...(status === 'failed' ? passage('error', status) : [])];
    case 'collab_tool_call':
    case 'mcp_tool_call':
      return passage('action', describeTool(textAt(item, 'tool') ?? 'a tool', undefined));
    case 'web_search':
      return passage('action', describeTool('grep', textAt(item, 'query')));
    case 'error':
      return passage('error', textAt(item, 'message'));
    case 'reasoning':
    case 'todo_list':
      return [];
    default:
      return null;
  }
}
