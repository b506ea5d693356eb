import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';

const USAGE = {
  input_tokens: 1000,
  input_tokens_details: { cached_tokens: 200 },
  output_tokens: 50,
  output_tokens_details: { reasoning_tokens: 10 },
  total_tokens: 1050,
};
const PATIENCE_MS = 120_000;

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll('-', '')}`;
const textOf = (content = '') =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? part.encrypted_content).join('');

/** A patch can only write whole lines, so the file always ends in a line break. */
function patchFor({ write, text }, cwd) {
  const lines = text.replace(/\n$/, '').split('\n');
  return [
    '*** Begin Patch',
    `*** Add File: ${resolve(cwd, write)}`,
    ...lines.map((line) => `+${line}`),
    '*** End Patch',
  ].join('\n');
}

function itemFor({ say, call }) {
  if (!call) {
    const content = [{ type: 'output_text', text: say, annotations: [] }];
    return [{ type: 'message', id: newId('msg'), role: 'assistant', content }, { content: [] }];
  }
  const { input, args, ...name } = { ...call, call_id: newId('call') };
  return input === undefined
    ? [{ type: 'function_call', id: newId('fc'), ...name, arguments: JSON.stringify(args) }, { arguments: '' }]
    : [{ type: 'custom_tool_call', id: newId('ctc'), ...name, input }, { input: '' }];
}

const responsesApi = {
  path: '/responses',
  errorBody: (error) => ({ error }),

  read(body, headers) {
    const tools = [...(body.tools ?? []), ...body.input.flatMap((item) => item.tools ?? [])];
    // The prompt is the last thing that the agent was told before it first answered.
    const answered = body.input.findIndex((item) => item.role === 'assistant' || item.call_id);
    const opening = answered < 0 ? body.input : body.input.slice(0, answered);
    return {
      session: headers['thread-id'] ?? headers['session-id'],
      isSubagent: Object.keys(headers).some((name) => /subagent|parent-session/.test(name)),
      prompt: textOf(opening.findLast((item) => item.role === 'user' || item.type === 'agent_message')?.content),
      effort: body.reasoning?.effort,
      tools: tools.flatMap((tool) => tool.tools ?? tool).map((tool) => tool.name),
      toolResults: body.input.filter((item) => item.type?.endsWith('_output')).map((item) => textOf(item.output)),
    };
  },

  stream({ send, end }, reply, model) {
    const response = { id: newId('resp'), object: 'response', created_at: Math.floor(Date.now() / 1000), model };
    const [item, empty] = itemFor(reply);
    const done = { ...item, status: 'completed' };
    send('response.created', { response: { ...response, status: 'in_progress', output: [] } });
    send('response.output_item.added', { output_index: 0, item: { ...item, ...empty, status: 'in_progress' } });
    if (!reply.call) {
      send('response.output_text.delta', { output_index: 0, item_id: item.id, content_index: 0, delta: reply.say });
    }
    send('response.output_item.done', { output_index: 0, item: done });
    send('response.completed', { response: { ...response, status: 'completed', output: [done], usage: USAGE } });
    end();
  },
};

/** The Responses API and Codex's tools, for `startMockModel`. */
export const codexProtocol = {
  ...responsesApi,
  isAside: ({ prompt }) => prompt.startsWith('Generate a concise, single-line task title'),
  toolCalls(step, { tools }, cwd) {
    if (step.subagent) {
      const args = { task_name: newId('task'), message: step.subagent, fork_turns: 'none' };
      return [
        { namespace: 'collaboration', name: 'spawn_agent', args },
        { namespace: 'collaboration', name: 'wait_agent', args: {} },
      ];
    }
    const command = { cmd: step.shell, yield_time_ms: PATIENCE_MS };
    // Current models reach their tools through JavaScript; older and unknown ones call them directly.
    if (tools.includes('exec')) {
      const [tool, input] = step.shell ? ['exec_command', command] : ['apply_patch', patchFor(step, cwd)];
      const pragma = `// @exec: {"yield_time_ms": ${PATIENCE_MS}}`;
      return [{ name: 'exec', input: `${pragma}\ntext(await tools.${tool}(${JSON.stringify(input)}))` }];
    }
    const cmd = step.shell ?? `apply_patch <<'END_OF_PATCH'\n${patchFor(step, cwd)}\nEND_OF_PATCH`;
    return [{ name: 'exec_command', args: { ...command, cmd } }];
  },
};

/** The Responses API and OpenCode's tools, for `startMockModel`. */
export const opencodeProtocol = {
  ...responsesApi,
  toolCalls(step, { tools }, cwd) {
    if (step.shell) return [{ name: 'bash', args: { command: step.shell } }];
    if (step.subagent)
      return [{ name: 'task', args: { description: 'Help', prompt: step.subagent, subagent_type: 'general' } }];
    if (tools.includes('write'))
      return [{ name: 'write', args: { filePath: resolve(cwd, step.write), content: step.text } }];
    return [{ name: 'apply_patch', args: { patchText: patchFor(step, cwd) } }];
  },
};
