import { listAt, valueAt } from '../../formats/json.ts';
import { plainPrompt } from '../call.ts';
import type { Call, Interview, Invocation, Models } from '../engine.ts';
import { isOlder } from '../version.ts';
import { mcpSettings } from './mcp.ts';
import { overrides } from './overrides.ts';
import { folderProfile, permissionArgs } from './permissions.ts';
import { withoutSubagents } from './subagents.ts';
import { userConfig } from './user-config.ts';

const NEEDED_IN_SHELL =
  /^(?:VRALPHY_(?:RUN_ID|ROLE|PLAN|PLAN_FILE|TASK_ID|WORKER|JOURNAL|MEMORY_INBOX|SELF_NODE|SELF_MAIN)|GIT_CONFIG_(?:COUNT|KEY_\d+|VALUE_\d+)|GIT_REFLOG_ACTION)$/;

/** The settings that take a tool away. Codex edits and reads through its shell, so those have no setting. */
export const TOOL_SWITCHES = new Map<string, (call: Call) => Record<string, unknown>>([
  ['agent', withoutSubagents],
  ['task', withoutSubagents],
  ['websearch', () => ({ web_search: 'disabled' })],
]);

export function toolLimits(call: Call): Record<string, unknown> {
  return Object.assign({}, ...(call.deniedTools ?? []).map((tool) => TOOL_SWITCHES.get(tool.toLowerCase())?.(call)));
}

/** Codex puts no time limit on a shell command, so there is none to raise. */
export function invocation(call: Call): Invocation {
  const settings = {
    approval_policy: 'never',
    // A login shell resets PATH, and with it the user's Node version or virtual environment.
    allow_login_shell: false,
    ...(call.remaining.tokens !== null && withoutSubagents(call)),
    // A version that lacks one of these ignores it here, but would refuse it after --disable.
    'features.unbounded_connection_retries': false,
    'features.omit_skill_descriptions': false,
    ...toolLimits(call),
    ...shellVariables(call),
    ...mcpSettings(call),
  };
  return {
    args: [
      ['exec', '--json', '--skip-git-repo-check'],
      modelArgs(call.models),
      overrides(settings),
      permissionArgs(call),
      call.extraArgs ?? [],
      call.resume ? ['resume', call.resume.id, '-'] : [],
    ].flat(),
    env: {},
  };
}

export function interactive({ cwd, version, models, rules, opening, file }: Interview): Invocation {
  return {
    args: [
      // The shared background server would outlive the interview.
      isOlder(version, '0.160.0') ? overrides({ 'features.daemon_auto_start': false }) : '--no-daemon',
      ['--ask-for-approval', 'on-request'],
      modelArgs(models),
      overrides({ developer_instructions: rules }),
      folderProfile(file, cwd),
      ['--', plainPrompt(opening)],
    ].flat(),
    env: {},
  };
}

function modelArgs({ planning, executor, effort, executorEffort }: Models): string[] {
  return [
    ...(planning ? ['--model', planning] : []),
    ...overrides({
      model_reasoning_effort: effort,
      'agents.default_subagent_model': executor,
      'agents.default_subagent_reasoning_effort': executor && (executorEffort ?? effort),
    }),
  ];
}

/** A user's filter on the shell's environment stays in force, but must let through the run's own variables. */
function shellVariables({ env, extraEnv = {} }: Call): Record<string, unknown> {
  const policy = valueAt(userConfig(env), 'shell_environment_policy');
  if (policy === undefined) return {};
  const needed = Object.entries(env).filter(
    ([name, value]) => (NEEDED_IN_SHELL.test(name) || name in extraEnv) && value !== undefined,
  );
  const only = listAt(policy, 'include_only');
  return {
    'shell_environment_policy.set': Object.fromEntries(needed),
    'shell_environment_policy.include_only': only.length > 0 ? [...only, ...needed.map(([name]) => name)] : null,
  };
}
