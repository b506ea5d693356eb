import { listAt, parseJson, textAt } from '../../formats/json.ts';
import type { Environment } from '../../system/command.ts';
import { chooseModels, type ListedModel, namesAModel } from '../catalogue.ts';
import type { Engine, EngineChoice, EngineContext, LoginState, Models } from '../engine.ts';
import { query } from '../query.ts';
import { askCodex } from './ask.ts';
import { CodexDecoder } from './decoder.ts';
import { interactive, invocation, TOOL_SWITCHES } from './invocation.ts';
import { mcpServers } from './mcp.ts';
import { prepareFolders } from './permissions.ts';
import { tryOwnSandbox } from './sandbox-trial.ts';
import { hasSubagentSettings } from './subagents.ts';
import { codexHome, userConfig } from './user-config.ts';

const NATIVE_SKILL = /^\.(?:agents|codex)\/skills\/[^/]+\/SKILL\.md$/;

export const codex: Engine = {
  name: 'codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  releases: { npmPackage: '@openai/codex', oldest: '0.142.5', selfUpdate: 'codex update' },
  needsVersion: true,
  login: 'codex login',
  reportsCost: false,
  grantsFoldersOnly: true,
  tryOwnSandbox,
  // For a name that is not a UUID, Codex would start a new session.
  absentSession: { id: '00000000-0000-4000-8000-000000000000', answer: /no rollout found/i },
  skillsDir: '.codex/skills',
  agentsDir: '.codex/agents',
  // Its own agents are TOML files, which it reads only in a project that the user has marked as trusted.
  discovers: (kind, path) => kind === 'skill' && NATIVE_SKILL.test(path),
  stateFolders: (env) => [codexHome(env)],
  startWarnings,
  resolveModels,
  loginState,
  mcpServers,
  prepare: prepareFolders,
  invocation,
  supports: (feature) => feature.kind !== 'deniedTool' || TOOL_SWITCHES.has(feature.tool.toLowerCase()),
  interactive,
  decoder: () => new CodexDecoder(),
};

function startWarnings(env: Environment, { hasTokenLimit }: { hasTokenLimit: boolean }): string[] {
  const key = 'CODEX_API_KEY is set, so Codex bills that key and not a subscription. Unset it to use your login.';
  const tokens =
    'Codex reports tokens only when a call ends, and never for subagents: the limit is checked between calls, and subagents are off.';
  return [...(env.CODEX_API_KEY ? [key] : []), ...(hasTokenLimit ? [tokens] : [])];
}

async function resolveModels(choice: EngineChoice, context: EngineContext): Promise<Models> {
  const listed = namesAModel(choice) ? await listModels(context) : [];
  const isUnlisted = (id: string) => listed.length > 0 && !listed.some((model) => model.id === id);
  const models = chooseModels('Codex', choice, listed);
  if (models.executor === null || (hasSubagentSettings(context) && !isUnlisted(models.executor)))
    return withKnownEffort(models);
  const rest = chooseModels('Codex', { ...choice, executorModel: undefined }, listed);
  const warning = hasSubagentSettings(context)
    ? `Codex starts subagents only on models that it lists, and "${models.executor}" is not one, so they use the main agent's.`
    : `Codex ${context.version} cannot give its subagents a model of their own, so they use the main agent's.`;
  return withKnownEffort({ ...rest, warnings: [...rest.warnings, warning] });
}

/** Codex passes any effort level on without checking it, and none of its own models accepts "minimal". */
function withKnownEffort(models: Models): Models {
  if (models.planning !== null || models.effort !== 'minimal') return models;
  const warning = 'Codex\'s models have no "minimal" effort, so they run at "low".';
  return { ...models, effort: 'low', warnings: [...models.warnings, warning] };
}

async function listModels(context: EngineContext): Promise<ListedModel[]> {
  const answer = await askCodex(['debug', 'models'], context);
  return listAt(parseJson(answer?.stdout ?? ''), 'models').map((model) => ({
    id: textAt(model, 'slug') ?? '',
    efforts: listAt(model, 'supported_reasoning_levels').flatMap((level) => textAt(level, 'effort') ?? []),
  }));
}

/** `codex login status` sees neither a key in the environment nor another provider. */
async function loginState(context: EngineContext): Promise<LoginState> {
  const provider = textAt(userConfig(context.env), 'model_provider') ?? 'openai';
  if (provider !== 'openai') return { state: 'unknown', detail: `uses the provider "${provider}"` };
  if (context.env.CODEX_API_KEY) return { state: 'in', detail: 'uses CODEX_API_KEY' };
  const answer = await query('codex', ['login', 'status'], context);
  if (answer?.exitCode === 0) return { state: 'in', detail: 'logged in' };
  if (answer?.stderr.includes('Not logged in')) return { state: 'out', detail: 'not logged in' };
  return { state: 'unknown', detail: '`codex login status` gave no answer' };
}
