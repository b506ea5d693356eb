import { parse as parseLeniently } from 'jsonc-parser';
import { parseJson, recordAt, valueAt } from '../../formats/json.ts';
import type { Usage } from '../../kernel/agent.ts';
import type { Environment } from '../../system/command.ts';
import { chooseModels, namesAModel, type Offer } from '../catalogue.ts';
import { leavingNoTrace } from '../dry-run.ts';
import type { Engine, EngineChoice, LoginState, Models, Place } from '../engine.ts';
import { longAnswer, query } from '../query.ts';
import { OpenCodeDecoder, usageIn } from './decoder.ts';
import { standInFor, stateFolders } from './folders.ts';
import { interactive, invocation } from './invocation.ts';
import { toolDenials } from './permissions.ts';

const NATIVE = {
  skill: /^(?:\.opencode\/skills?|\.claude\/skills|\.agents\/skills)\/[^/]+\/SKILL\.md$/,
  agent: /^\.opencode\/agents?\/[^/]+\.md$/,
};

/** In `opencode models --verbose`, an id on a line of its own and then the model as indented JSON. */
const LISTED_MODEL = /^([\w.-]+\/\S+)$(?:\n(\{$.*?^\}))?/gms;

const EXPORT_HEAD = 65_536;

export const opencode: Engine = {
  name: 'opencode',
  program: 'opencode',
  install: 'npm install -g opencode-ai',
  login: 'opencode auth login',
  reportsCost: true,
  skillsDir: '.opencode/skills',
  agentsDir: '.opencode/agents',
  findsItself: (kind, path) => NATIVE[kind].test(path),
  stateFolders,
  startWarnings,
  resolveModels,
  loginState,
  invocation,
  honours: (wish) => wish.kind !== 'deniedTool' || Object.keys(toolDenials([wish.tool])).length > 0,
  interactive,
  decoder: () => new OpenCodeDecoder(),
  subagentUsage,
};

function startWarnings(_env: Environment, { hasTokenLimit }: { hasTokenLimit: boolean }): string[] {
  return hasTokenLimit ? ["OpenCode tells a subagent's tokens only when it ends, so one can run past the limit."] : [];
}

async function resolveModels(choice: EngineChoice, place: Place): Promise<Models> {
  const models = chooseModels('OpenCode', choice, namesAModel(choice) ? await listModels(place) : []);
  if (models.planning === null && models.effort !== null) {
    models.warnings.push(
      `OpenCode ignores the effort "${models.effort}" if its default model lacks it. Set --planning-model to have that checked.`,
    );
  }
  return models;
}

/** OpenCode lists only the providers that have credentials or settings, and its own free models. */
async function listModels(place: Place): Promise<Offer[]> {
  const answer = await leavingNoTrace(
    place,
    (folder) => standInFor(place, folder),
    (there) => longAnswer('opencode', ['models', '--verbose'], there),
  );
  return [...answer.matchAll(LISTED_MODEL)].map(([, id = '', details = '']) => ({
    id,
    efforts: Object.keys(recordAt(parseJson(details), 'variants')),
  }));
}

async function loginState(place: Place): Promise<LoginState> {
  const providers = new Set((await listModels(place)).map(({ id }) => id.slice(0, id.indexOf('/'))));
  if (providers.size === 0) return { state: 'unknown', detail: '`opencode models` gave no answer' };
  providers.delete('opencode');
  if (providers.size === 0) return { state: 'unknown', detail: "only OpenCode's own models are on offer" };
  return { state: 'in', detail: `set up for ${[...providers].join(', ')}` };
}

/** Through a pipe, a long export is cut short. The totals come first, and this parser takes what there is. */
async function subagentUsage(id: string, place: Place, signal: AbortSignal): Promise<Usage> {
  const answer = await query('opencode', ['export', id], place, signal);
  return usageIn(valueAt(parseLeniently(answer?.stdout.slice(0, EXPORT_HEAD) ?? ''), 'info'));
}
