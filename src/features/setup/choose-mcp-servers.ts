import type { Setup } from '../../config/setup.ts';
import { isWithheld } from '../../engines/mcp.ts';
import { mcpLines } from '../../journal/headlines.ts';
import { engineContext, mainEngine } from '../../run/agents/engines.ts';

/** Asks about each MCP server that the engine would not use unasked. Returns the names that the user allows. */
export async function chooseMcpServers(setup: Setup): Promise<string[]> {
  const { dialogue, flags, view } = setup;
  const servers = mainEngine(setup).mcpServers?.(engineContext(setup)) ?? [];
  const withheld = servers.filter(isWithheld).map(({ name }) => name);
  if (!dialogue || flags.dryRun) {
    for (const line of mcpLines({ offered: [], withheld })) view.say('note', line);
    return [];
  }
  const chosen: string[] = [];
  for (const name of withheld) {
    const question = `Let builders use the MCP server ${JSON.stringify(name)}? Nobody will be asked before a call to it.`;
    if (await dialogue.confirm(question, false)) chosen.push(name);
  }
  return chosen;
}
