import { isWithheld } from '../../engines/mcp.ts';
import type { RunHeader } from '../../kernel/events.ts';
import type { ResolvedEngine } from './engines.ts';

/** The names of the servers that builders on these engines get, and of those that they do not. */
export function mcpOverview(engines: readonly Pick<ResolvedEngine, 'mcpServers'>[]): RunHeader['mcp'] {
  const servers = engines.flatMap(({ mcpServers }) => mcpServers);
  const names = (withheld: boolean) => [
    ...new Set(servers.filter((server) => isWithheld(server) === withheld).map(({ name }) => name)),
  ];
  return servers.length > 0 ? { offered: names(false), withheld: names(true) } : undefined;
}
