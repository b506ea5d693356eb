import { commandTimeout, plainPrompt } from '../call.ts';
import type { Call, Interview, Invocation, Models } from '../engine.ts';
import { mcpLimits } from './mcp.ts';
import { editRule, grantFor } from './permissions.ts';

const DEFAULT_LONGEST_COMMAND_MS = 600_000;

const UNATTENDED = {
  // A background command or subagent keeps the process alive for ten minutes after its result.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_FILE_MENTIONS: '1',
  // Otherwise a refused request is quietly sent again to older models.
  CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK: '1',
};

export function invocation(call: Call): Invocation {
  const servers = mcpLimits(call);
  const grant = grantFor(call, servers);
  const timeout = commandTimeout(call);
  const chosen = {
    ...modelEnv(call.models),
    ...(!servers.usesConnectors && { ENABLE_CLAUDEAI_MCP_SERVERS: 'false' }),
    BASH_DEFAULT_TIMEOUT_MS: String(timeout),
    BASH_MAX_TIMEOUT_MS: String(Math.max(timeout, DEFAULT_LONGEST_COMMAND_MS)),
  };
  // The `env` in the user's settings overrides the process's environment, and only `--settings` overrides that.
  const settings = {
    ...grant.settings,
    ...servers.settings,
    env: chosen,
    ...(call.confined && { sandbox: { enabled: false } }),
  };
  return {
    args: [
      ['-p', '--output-format', 'stream-json', '--verbose'],
      modelArgs(call.models),
      budgetArgs(call),
      call.resume ? ['--resume', call.resume.id] : [],
      deniedToolArgs(call),
      grant.args,
      ['--settings', JSON.stringify(settings)],
      call.extraArgs ?? [],
    ].flat(),
    env: { ...UNATTENDED, ...chosen, CLAUDE_CODE_MAX_RETRIES: call.env.CLAUDE_CODE_MAX_RETRIES ?? '3' },
  };
}

export function budgetArgs({ remaining: { usd } }: Call): string[] {
  return usd === null ? [] : ['--max-budget-usd', String(Math.ceil(usd * 1e4) / 1e4)];
}

export function deniedToolArgs({ deniedTools = [] }: Call): string[] {
  return deniedTools.length > 0 ? ['--disallowedTools', ...deniedTools] : [];
}

export function interactive({ models, rules, opening, file }: Interview): Invocation {
  const settings = { permissions: { allow: [editRule(file)] }, env: modelEnv(models) };
  return {
    args: [
      modelArgs(models),
      ['--permission-mode', 'manual', '--settings', JSON.stringify(settings)],
      ['--append-system-prompt', rules, '--', plainPrompt(opening)],
    ].flat(),
    env: modelEnv(models),
  };
}

function modelArgs({ planning, effort }: Models): string[] {
  return [...(planning ? ['--model', planning] : []), ...(effort ? ['--effort', effort] : [])];
}

function modelEnv({ executor, effort }: Models): Record<string, string> {
  return {
    // Unless it is forced, the built-in subagents keep the main agent's model.
    ...(executor && { CLAUDE_CODE_SUBAGENT_MODEL: executor, CLAUDE_CODE_SUBAGENT_MODEL_FORCE: '1' }),
    // A value left in this variable would override `--effort`.
    ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }),
  };
}
