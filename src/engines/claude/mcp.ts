import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { listAt, recordAt, textAt, valueAt } from '../../formats/json.ts';
import { homeOf } from '../../system/command.ts';
import { topOf } from '../../system/repository.ts';
import type { Call, EngineContext, McpServer } from '../engine.ts';
import { foldersDownTo, serversOf } from '../mcp.ts';
import { jsonIn } from '../settings-file.ts';
import { claudeHome, claudeSettings, MANAGED_FOLDERS } from './user-settings.ts';

const MANAGED_SERVERS = MANAGED_FOLDERS.map((folder) => join(folder, 'managed-mcp.json'));
/** The connectors of a claude.ai account are in no file, so one is known only by a rule that allows it. */
const CONNECTOR = /^mcp__(claude_ai_[\w-]+?)(?:__.*)?$/;
/** One name of another form in `deniedMcpServers` could make Claude Code drop all of vralphy's settings. */
const PLAIN_NAME = /^[\w-]+$/;

const ruleFor = (server: string) => `mcp__${server.replace(/[^\w-]/g, '_')}`;

export function mcpServers(context: EngineContext): McpServer[] {
  const settings = claudeSettings(context);
  const [allowed, asked, denied] = ['allow', 'ask', 'deny'].map((kind) =>
    settings.flatMap((each) => listAt(each, 'permissions', kind)).filter((rule) => typeof rule === 'string'),
  );
  const mode = settings.map((each) => textAt(each, 'permissions', 'defaultMode')).findLast(Boolean);
  const covers = (name: string, rules: string[] = []) =>
    rules.some((rule) => rule === ruleFor(name) || rule === `${ruleFor(name)}__*`);
  const toolsOf = (name: string): McpServer['tools'] => {
    if (covers(name, asked)) return [];
    if (covers(name, allowed) || mode === 'bypassPermissions') return 'all';
    const start = `${ruleFor(name)}__`;
    return (allowed ?? []).flatMap((rule) => (rule.startsWith(start) ? rule.slice(start.length) : []));
  };
  const connectors = (allowed ?? []).flatMap((rule) => CONNECTOR.exec(rule)?.[1] ?? []);
  return [...new Set([...configuredServers(context, settings), ...connectors])]
    .filter((name) => !covers(name, denied))
    .map((name) => ({ name, tools: toolsOf(name) }));
}

/** The rules and settings that give a call its servers, and keep the others from starting or being offered. */
export function mcpLimits(call: Call) {
  const { granted, withheld } = serversOf(call, mcpServers(call));
  const notStarted = withheld.filter((name) => PLAIN_NAME.test(name)).map((serverName) => ({ serverName }));
  return {
    // The user's own rules are repeated, as a worktree may lack them or not be trusted with them.
    allow: granted.flatMap(({ name, tools }) =>
      tools === 'all' ? ruleFor(name) : tools.map((tool) => `${ruleFor(name)}__${tool}`),
    ),
    deny: withheld.map(ruleFor),
    settings: notStarted.length > 0 ? { deniedMcpServers: notStarted } : {},
    usesConnectors: granted.some(({ name }) => CONNECTOR.test(ruleFor(name))),
  };
}

/** Claude Code refuses this flag where an organisation provides the servers. */
export function noServersArgs(): string[] {
  return MANAGED_SERVERS.some((file) => existsSync(file)) ? [] : ['--strict-mcp-config'];
}

function configuredServers(context: EngineContext, settings: unknown[]): string[] {
  const { cwd, env } = context;
  const state = jsonIn(join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json'));
  const projects = [cwd, topOf(cwd)].map((folder) => valueAt(state, 'projects', folder));
  const files = [...foldersDownTo(cwd, parse(cwd).root).map((folder) => join(folder, '.mcp.json')), ...MANAGED_SERVERS];
  const names = [state, ...projects, ...files.map(jsonIn)].flatMap((each) => Object.keys(recordAt(each, 'mcpServers')));
  const turnedOff = [...projects, ...settings].flatMap((each) => [
    ...listAt(each, 'disabledMcpServers'),
    ...listAt(each, 'disabledMcpjsonServers'),
    ...listAt(each, 'deniedMcpServers').map((entry) => textAt(entry, 'serverName')),
  ]);
  return [...names, ...pluginServers(context, settings)].filter((name) => !turnedOff.includes(name));
}

function pluginServers({ env }: EngineContext, settings: unknown[]): string[] {
  const installed = recordAt(jsonIn(join(claudeHome(env), 'plugins/installed_plugins.json')), 'plugins');
  const isOn = (id: string) =>
    settings.map((each) => valueAt(each, 'enabledPlugins', id)).findLast((on) => on !== undefined);
  return Object.keys(installed)
    .filter(isOn)
    .flatMap((id) => {
      const folders = listAt(installed, id).flatMap((entry) => textAt(entry, 'installPath') ?? []);
      const servers = folders.flatMap((folder) => {
        const [file, manifest] = ['.mcp.json', '.claude-plugin/plugin.json'].map((name) => jsonIn(join(folder, name)));
        // A plugin's own file may list its servers at the top.
        return [recordAt(valueAt(file, 'mcpServers') ?? file), recordAt(manifest, 'mcpServers')].flatMap(Object.keys);
      });
      return servers.map((server) => `plugin:${id.split('@')[0]}:${server}`);
    });
}
