import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The SDK's client, connected to a server of its own. The server gets `env`, and the few variables that the SDK adds. */
export async function connect({ cli, cwd, env, flags = [] }) {
  const client = new Client({ name: 'test', version: '1.0.0' });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  const args = [cli, 'mcp', 'serve', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' }));
  async function call(name, input = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  }
  async function json(name, input) {
    const { text, isError } = await call(name, input);
    if (isError) throw new Error(text);
    return JSON.parse(text);
  }
  return { client, faults, call, json };
}
