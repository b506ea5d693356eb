import { type ParseError, parse } from 'jsonc-parser';
import { UserError } from '../../errors.ts';
import { isRecord } from '../../formats/json.ts';
import type { Environment } from '../../system/command.ts';
import { commandTimeout, plainPrompt } from '../call.ts';
import type { Call, Interview, Invocation, Models } from '../engine.ts';
import { mcpLimits } from './mcp.ts';
import { interviewPermissions, type PermissionRules, rulesFor, toolDenials } from './permissions.ts';

type Config = Record<string, unknown>;

export function invocation(call: Call): Invocation {
  const { planning, effort } = call.models;
  const servers = mcpLimits(call);
  // Snapshots copy the work tree at every step, for an undo that nobody is there to use.
  const config = {
    ...agentConfig(call.models, { ...servers.rules, ...rulesFor(call), ...toolDenials(call.deniedTools ?? []) }),
    ...servers.config,
    snapshot: false,
  };
  return {
    args: [
      // Without --title, a model is asked for one.
      ['run', '--format', 'json', '--title', 'vralphy', '--agent', 'build', '--dir', call.cwd],
      // Otherwise a question ends the run. Rules that deny still hold. Every supported version knows this name of --auto.
      '--dangerously-skip-permissions',
      // Only its log shows subagents, running commands and retries.
      ['--print-logs', '--log-level', 'INFO'],
      planning ? ['--model', planning] : [],
      effort ? ['--variant', effort] : [],
      call.resume ? ['--session', call.resume.id] : [],
      call.extraArgs ?? [],
    ].flat(),
    env: {
      ...configEnv(call.env, config),
      PWD: call.cwd,
      OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS: String(commandTimeout(call)),
    },
  };
}

export function interactive({ cwd, env, models, rules, opening, file }: Interview): Invocation {
  // The terminal interface has no --variant, and takes extra instructions only from files.
  const build = { model: models.planning ?? undefined, variant: models.effort ?? undefined };
  const config = merge(agentConfig(models, interviewPermissions(file, cwd)), { agent: { build } });
  return {
    args: ['--agent', 'build', `--prompt=${plainPrompt(`${rules}\n\n${opening}`)}`],
    env: { ...configEnv(env, config), PWD: cwd },
  };
}

/** An agent's own rules override the general ones, so ours are set on each built-in agent as well. */
function agentConfig({ executor, effort, executorEffort }: Models, permission: PermissionRules): Config {
  const model = executor ? { model: executor, variant: executorEffort ?? effort ?? undefined } : {};
  const subagent = { ...model, permission };
  return { permission, agent: { build: { disable: false, permission }, general: subagent, explore: subagent } };
}

export function configEnv(env: Environment, config: Config): Invocation['env'] {
  const errors: ParseError[] = [];
  const own: unknown = parse(env.OPENCODE_CONFIG_CONTENT?.trim() || '{}', errors, { allowTrailingComma: true });
  if (errors.length > 0 || !isRecord(own)) {
    throw new UserError('OPENCODE_CONFIG_CONTENT is not a JSON object.', 'Fix that variable or unset it.');
  }
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify(merge(own, config)) };
}

function merge(base: Config, added: Config): Config {
  const merged = { ...base };
  for (const [key, value] of Object.entries(added)) {
    // A bare action is short for one rule that covers everything.
    const old = key === 'permission' && typeof base[key] === 'string' ? { '*': base[key] } : base[key];
    merged[key] = isRecord(old) && isRecord(value) ? merge(old, value) : (value ?? old);
  }
  return merged;
}
