import { recordAt, textAt, valueAt } from '../../formats/json.ts';
import type { Call, EngineContext, McpServer } from '../engine.ts';
import { serversOf } from '../mcp.ts';
import { openCodeSettings } from './user-settings.ts';

/** OpenCode allows every tool unless a rule says otherwise. It names a server's tools `server_tool`. */
export function mcpServers(context: EngineContext): McpServer[] {
  const settings = openCodeSettings(context);
  const rules = [...settings, ...settings.map((each) => valueAt(each, 'agent', 'build'))].flatMap(rulesIn);
  const isOn = (name: string) =>
    settings.map((each) => valueAt(each, 'mcp', name, 'enabled')).findLast((on) => on !== undefined) !== false;
  const names = new Set(settings.flatMap((each) => Object.keys(recordAt(each, 'mcp'))));
  return [...names].filter(isOn).flatMap((name): McpServer[] => {
    const start = toolPrefixOf(name);
    const general = rules.findLastIndex(([pattern]) => pattern.endsWith('*') && start.startsWith(pattern.slice(0, -1)));
    const action = rules[general]?.[1] ?? 'allow';
    if (action === 'allow') return [{ name, tools: 'all' }];
    const exceptions = rules
      .slice(general + 1)
      .filter(([pattern, its]) => pattern.startsWith(start) && its === 'allow');
    const tools = exceptions.map(([pattern]) => pattern.slice(start.length));
    return action === 'deny' && tools.length === 0 ? [] : [{ name, tools }];
  });
}

/** The settings that turn the other servers off, and the rules that keep a server to the tools that are allowed. */
export function mcpLimits(call: Call) {
  const { granted, withheld } = serversOf(call, mcpServers(call));
  const rules = granted.flatMap(({ name, tools }) => {
    if (tools === 'all') return [];
    const start = toolPrefixOf(name);
    return [[`${start}* *`, 'deny'], ...tools.map((tool) => [`${start}${tool} *`, 'allow'])];
  });
  const turnedOff = withheld.map((name) => [name, { enabled: false }]);
  return {
    rules: Object.fromEntries(rules),
    config: withheld.length > 0 ? { mcp: Object.fromEntries(turnedOff) } : {},
  };
}

function toolPrefixOf(server: string): string {
  return `${server.replace(/[^\w-]/g, '_')}_`;
}

/** Patterns of tools' names with their actions, of which the last that matches holds. `tools` is the older form. */
function rulesIn(settings: unknown): [string, unknown][] {
  const forAll = textAt(settings, 'permission');
  const switches = Object.entries(recordAt(settings, 'tools'));
  return [
    ...switches.map(([pattern, isOn]): [string, unknown] => [pattern, isOn ? 'allow' : 'deny']),
    ...Object.entries(forAll ? { '*': forAll } : recordAt(settings, 'permission')),
  ];
}
