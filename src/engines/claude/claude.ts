import { parseJson, textAt, valueAt } from '../../formats/json.ts';
import type { Environment } from '../../system/command.ts';
import type { Engine, EngineChoice, EngineContext, LoginState, Models } from '../engine.ts';
import { query } from '../query.ts';
import { ClaudeDecoder } from './decoder.ts';
import { interactive, invocation } from './invocation.ts';
import { mcpServers } from './mcp.ts';
import { OVERRIDING_KEYS, whyNoUsageWindows } from './usage-windows.ts';
import { claudeHome } from './user-settings.ts';

const ALIAS = /^(?:opus|sonnet|haiku|fable|best|default|opusplan)(?:\[1m\])?$/i;
const DISCOVERED = { skill: /^\.claude\/skills\/[^/]+\/SKILL\.md$/, agent: /^\.claude\/agents\/.+\.md$/ };

export const claude: Engine = {
  name: 'claude',
  program: 'claude',
  // npm 12 skips the script that puts the program in place, unless it is allowed by name.
  install: 'npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code',
  releases: { npmPackage: '@anthropic-ai/claude-code', oldest: '2.1.201', selfUpdate: 'claude update' },
  login: 'claude auth login',
  reportsCost: true,
  absentSession: { id: '00000000-0000-4000-8000-000000000000', answer: /No conversation found/i },
  skillsDir: '.claude/skills',
  agentsDir: '.claude/agents',
  // After any other signal it exits without reporting what it spent.
  stopSignal: 'SIGINT',
  discovers: (kind, path) => DISCOVERED[kind].test(path),
  stateFolders: (env) => [claudeHome(env)],
  startWarnings,
  resolveModels: (choice) => Promise.resolve(resolveModels(choice)),
  loginState,
  whyNoUsageWindows,
  mcpServers,
  invocation,
  supports: () => true,
  interactive,
  decoder: () => new ClaudeDecoder(),
};

function startWarnings(env: Environment): string[] {
  return OVERRIDING_KEYS.filter((name) => env[name]).map(
    (name) => `${name} is set, so Claude Code bills that key and not a subscription. Unset it to use your login.`,
  );
}

/** Claude Code resolves its own aliases, and has no command that lists models. */
function resolveModels({ planningModel = 'opus', executorModel = 'sonnet', effort }: EngineChoice): Models {
  const spell = (name: string) => (ALIAS.test(name) ? name.toLowerCase() : name);
  const warnings = [...new Set([planningModel, executorModel])]
    .filter((name) => !ALIAS.test(name) && !/claude|anthropic|^arn:/i.test(name))
    .map((name) => `"${name}" is not a Claude model or alias, so that id is passed on as it is.`);
  if (effort === 'minimal') warnings.push('Claude Code has no "minimal" effort, so it runs at "low".');
  return {
    planning: spell(planningModel),
    executor: spell(executorModel),
    effort: effort === 'minimal' ? 'low' : (effort ?? null),
    warnings,
  };
}

async function loginState(context: EngineContext): Promise<LoginState> {
  const status = parseJson((await query('claude', ['auth', 'status'], context))?.stdout ?? '');
  const loggedIn = valueAt(status, 'loggedIn');
  if (loggedIn === true) return { state: 'in', detail: `logged in (${textAt(status, 'authMethod') ?? 'account'})` };
  if (loggedIn === false) return { state: 'out', detail: 'not logged in' };
  return { state: 'unknown', detail: '`claude auth status` gave no answer' };
}
