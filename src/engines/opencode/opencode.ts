import { parse as parseLeniently } from 'jsonc-parser';
import { parseJson, recordAt, valueAt } from '../../formats/json.ts';
import type { Usage } from '../../kernel/agent.ts';
import type { Environment } from '../../system/command.ts';
import { chooseModels, type ListedModel, namesAModel } from '../catalogue.ts';
import { withoutWriting } from '../dry-run.ts';
import type { Engine, EngineChoice, EngineContext, LoginState, Models } from '../engine.ts';
import { query, queryThroughFile } from '../query.ts';
import { OpenCodeDecoder, usageIn } from './decoder.ts';
import { stateFolders, temporaryCopy } from './folders.ts';
import { interactive, invocation } from './invocation.ts';
import { mcpServers } from './mcp.ts';
import { toolDenials } from './permissions.ts';

const DISCOVERED = {
  skill: /^(?:\.opencode\/skills?|\.claude\/skills|\.agents\/skills)\/[^/]+\/SKILL\.md$/,
  agent: /^\.opencode\/agents?\/[^/]+\.md$/,
};

/** In `opencode models --verbose`, an id on a line of its own and then the model as indented JSON. */
const LISTED_MODEL = /^([\w.-]+\/\S+)$(?:\n(\{$.*?^\}))?/gms;

const EXPORT_HEAD_CHARS = 65_536;

export const opencode: Engine = {
  name: 'opencode',
  program: 'opencode',
  // npm 12 skips the script that puts the program in place, unless it is allowed by name.
  install: 'npm install -g --allow-scripts=opencode-ai opencode-ai',
  releases: { npmPackage: 'opencode-ai', oldest: '1.17.11', selfUpdate: 'opencode upgrade' },
  login: 'opencode auth login',
  reportsCost: true,
  absentSession: { id: 'ses_00000000000000000000000000', answer: /Session not found/i },
  skillsDir: '.opencode/skills',
  agentsDir: '.opencode/agents',
  discovers: (kind, path) => DISCOVERED[kind].test(path),
  stateFolders,
  startWarnings,
  resolveModels,
  loginState,
  mcpServers,
  invocation,
  supports: (feature) => feature.kind !== 'deniedTool' || Object.keys(toolDenials([feature.tool])).length > 0,
  interactive,
  decoder: () => new OpenCodeDecoder(),
  subagentUsage,
};

function startWarnings(_env: Environment, { hasTokenLimit }: { hasTokenLimit: boolean }): string[] {
  return hasTokenLimit
    ? ["OpenCode reports a subagent's tokens only when it ends, so one can run past the limit."]
    : [];
}

async function resolveModels(choice: EngineChoice, context: EngineContext): Promise<Models> {
  const models = chooseModels('OpenCode', choice, namesAModel(choice) ? await listModels(context) : []);
  if (models.planning === null && models.effort !== null) {
    models.warnings.push(
      `OpenCode ignores the effort "${models.effort}" if its default model lacks it. Set --planning-model to have that checked.`,
    );
  }
  return models;
}

/** OpenCode lists only the providers that have credentials or settings, and its own free models. */
async function listModels(context: EngineContext): Promise<ListedModel[]> {
  const answer = await withoutWriting(
    context,
    (folder) => temporaryCopy(context, folder),
    (chosen) => queryThroughFile('opencode', ['models', '--verbose'], chosen),
  );
  return [...answer.matchAll(LISTED_MODEL)].map(([, id = '', details = '']) => ({
    id,
    efforts: Object.keys(recordAt(parseJson(details), 'variants')),
  }));
}

async function loginState(context: EngineContext): Promise<LoginState> {
  const providers = new Set((await listModels(context)).map(({ id }) => id.slice(0, id.indexOf('/'))));
  if (providers.size === 0) return { state: 'unknown', detail: '`opencode models` gave no answer' };
  providers.delete('opencode');
  if (providers.size === 0) return { state: 'unknown', detail: "only OpenCode's own models are on offer" };
  return { state: 'in', detail: `set up for ${[...providers].join(', ')}` };
}

/** OpenCode cuts a long export short on a pipe. The totals come first, so a lenient parser still finds them. */
async function subagentUsage(id: string, context: EngineContext, signal: AbortSignal): Promise<Usage> {
  const answer = await query('opencode', ['export', id], context, signal);
  return usageIn(valueAt(parseLeniently(answer?.stdout.slice(0, EXPORT_HEAD_CHARS) ?? ''), 'info'));
}
