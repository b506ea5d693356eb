import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const USAGE = { input_tokens: 1000, output_tokens: 50, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };

const blocksOf = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content);
const textsOf = (content) => blocksOf(content).flatMap((block) => block.text ?? []);

/** The Messages API and Claude Code's tools, for `startMockModel`. */
export const claudeProtocol = {
  path: '/v1/messages',
  errorBody: (error) => ({ type: 'error', error }),

  read(body, headers) {
    const blocks = body.messages.flatMap((message) => blocksOf(message.content));
    const agent = headers['x-claude-code-agent-id'];
    return {
      session: agent ?? headers['x-claude-code-session-id'],
      isSubagent: agent !== undefined,
      prompt: textsOf(body.messages[0].content).findLast((text) => !text.startsWith('<system-reminder>')) ?? '',
      effort: body.output_config?.effort,
      tools: (body.tools ?? []).map((tool) => tool.name),
      toolResults: blocks
        .filter(({ type }) => type === 'tool_result')
        .map(({ content }) => textsOf(content).join('\n')),
    };
  },

  toolCalls(step, _request, cwd) {
    if (step.shell) return [{ name: 'Bash', input: { command: step.shell, description: 'Run' } }];
    if (step.subagent) {
      return [
        { name: 'Agent', input: { description: 'Help', prompt: step.subagent, subagent_type: 'general-purpose' } },
      ];
    }
    const file_path = resolve(cwd, step.write);
    const write = { name: 'Write', input: { file_path, content: step.text } };
    // Claude Code overwrites only a file that it has read.
    return existsSync(file_path) ? [{ name: 'Read', input: { file_path } }, write] : [write];
  },

  stream({ send, end }, { say, call }, model) {
    const id = randomUUID();
    const usage = { ...USAGE, output_tokens: 1 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text: say },
        ];
    send('message_start', {
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    });
    send('content_block_start', { index: 0, content_block });
    send('content_block_delta', { index: 0, delta });
    send('content_block_stop', { index: 0 });
    send('message_delta', {
      delta: { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null },
      usage: USAGE,
    });
    send('message_stop');
    end();
  },
};
