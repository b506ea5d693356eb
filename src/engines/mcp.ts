// Nobody is there to approve a tool, so an agent is offered only the MCP servers that it may use without asking.

import { dirname } from 'node:path';
import type { Call, McpServer } from './engine.ts';

export function isWithheld({ tools }: McpServer): boolean {
  return tools !== 'all' && tools.length === 0;
}

/** The servers, with all the tools of those that vralphy's config names. */
export function withNamed(servers: readonly McpServer[], named: readonly string[]): McpServer[] {
  return servers.map((server) => (named.includes(server.name) ? { ...server, tools: 'all' } : server));
}

/**
 * What a call gets, and the names of the servers that it must not. `present` are the servers in the call's own folder,
 * where an agent may have added one since the user's settings were read.
 */
export function serversOf({ mcpServers = [] }: Call, present: readonly { name: string }[]) {
  const granted = mcpServers.filter((server) => !isWithheld(server));
  const names = new Set([...mcpServers, ...present].map(({ name }) => name));
  return { granted, withheld: [...names].filter((name) => !granted.some((server) => server.name === name)) };
}

/** The folders from `outer` down to `inner`, in each of which an engine may look for settings. */
export function foldersDownTo(inner: string, outer: string): string[] {
  return inner === outer || inner === dirname(inner) ? [inner] : [...foldersDownTo(dirname(inner), outer), inner];
}
