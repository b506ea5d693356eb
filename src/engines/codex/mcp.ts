import { recordAt, textAt, valueAt } from '../../formats/json.ts';
import type { Call, EngineContext, McpServer } from '../engine.ts';
import { serversOf } from '../mcp.ts';
import { configLayers } from './user-config.ts';

export function mcpServers(context: EngineContext): McpServer[] {
  const layers = configLayers(context);
  const setting = (key: string) => layers.map((layer) => textAt(layer, key)).findLast(Boolean);
  const neverAsks = setting('approval_policy') === 'never' && setting('sandbox_mode') === 'danger-full-access';
  return definedServers(layers).map(({ name, server }) => {
    if (neverAsks || server.default_tools_approval_mode === 'approve') return { name, tools: 'all' };
    const isApproved = (tool: string) => textAt(server, 'tools', tool, 'approval_mode') === 'approve';
    return { name, tools: Object.keys(recordAt(server, 'tools')).filter(isApproved) };
  });
}

/**
 * Codex reads a project's settings only if it trusts the project, and does not start if a server has neither a command
 * nor an address. So each entry has one. Only a server that is turned off gets a stand-in, as an address may hold a key.
 */
export function mcpSettings(call: Call): Record<string, unknown> {
  const present = definedServers(configLayers(call));
  const { granted } = serversOf(call, present);
  const entries = present.map(({ name, server }) => {
    const tools = granted.find((each) => each.name === name)?.tools;
    if (!tools)
      return [name, { enabled: false, ...('url' in server ? { url: 'http://localhost' } : { command: 'true' }) }];
    return [name, { default_tools_approval_mode: 'approve', ...(tools !== 'all' && { enabled_tools: tools }) }];
  });
  return entries.length > 0 ? { mcp_servers: Object.fromEntries(entries) } : {};
}

function definedServers(layers: unknown[]): { name: string; server: Record<string, unknown> }[] {
  const names = new Set(layers.flatMap((layer) => Object.keys(recordAt(layer, 'mcp_servers'))));
  return [...names]
    .map((name) => ({
      name,
      server: Object.assign({}, ...layers.map((layer) => recordAt(layer, 'mcp_servers', name))),
    }))
    .filter(({ server }) => valueAt(server, 'enabled') !== false);
}
