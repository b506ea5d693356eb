import { basename, resolve } from 'node:path';
import type { Project } from '../../config/project.ts';
import { isRalphlikeConfig, parseRalphlikeConfig, type RalphlikeConfig } from '../../config/ralphlike.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { customEngine, engineForCommand } from '../../engines/custom/custom.ts';
import { UserError } from '../../errors.ts';

type Flags = Session['flags'];
type Tool = keyof NonNullable<RalphlikeConfig['tools']>;

/** Our flags, and what other tools call them. */
const SPELLINGS = {
  engine: ['agent', 'tool'],
  planningModel: ['model'],
  timeout: ['processTimeout'],
  idleTimeout: ['noOutputTimeout'],
};
const PROVIDERS = { claude: 'anthropic', gpt: 'openai', gemini: 'google' };

/** Translates other tools' names for flags and engines into ours. */
export function normalizeFlags(flags: Flags): Flags {
  if (/^(claude(-code)?|codex|opencode|cursor)$/.test(String(flags.timeout)))
    throw new UserError('-t is the timeout here.', `Pass --tool ${String(flags.timeout)}.`);
  const ours = Object.entries(SPELLINGS).map(([key, others]) => [
    key,
    [key, ...others].map((name) => flags[name]).find((value) => value !== undefined),
  ]);
  const named: Flags = { ...flags, ...Object.fromEntries(ours) };
  return named.engine === 'claude-code' ? { ...named, engine: 'claude' } : named;
}

/** Sorts the files that `-c` and `--config` name into ralphlike's and our own. */
export function readConfigs({ flags, cwd }: Session): { own?: string; ralphlike: RalphlikeConfig | null } {
  const configs: ReturnType<typeof readConfigs> = { ralphlike: null };
  for (const name of [flags.c, flags.config].flat().filter((one) => typeof one === 'string')) {
    const text = readUserText(resolve(cwd, name), name, 'config');
    if (text !== null && isRalphlikeConfig(basename(name), text)) configs.ralphlike = parseRalphlikeConfig(text, name);
    else configs.own = name;
  }
  return configs;
}

/** The settings, with the engine and model of: the flags, else a RALPH.md's `agent`, else rl.config.json. */
export function loadPromptSetup(
  session: Session,
  project: Project,
  { agent, config }: { agent: string[] | null; config: RalphlikeConfig | null },
): Setup {
  const { flags } = session;
  const chosenModel = typeof flags.planningModel === 'string' ? flags.planningModel : undefined;
  if (agent && flags.engine === undefined) {
    const setup = loadSetup({ ...session, engine: session.engine ?? engineForCommand(agent) }, project);
    // The models in the config were chosen for another command.
    return { ...setup, settings: { ...setup.settings, planningModel: chosenModel, executorModel: undefined } };
  }
  if (!config) {
    // ralphlike's names for models are translated only for its flag, --model. --planning-model works as in a build.
    const planningModel = flags.model === undefined ? chosenModel : modelId(chosenModel, flags.engine);
    return loadSetup({ ...session, flags: { ...flags, planningModel } }, project);
  }

  const named = typeof flags.engine === 'string' ? flags.engine : (config.defaultTool ?? 'claude');
  const name = named === 'claude-code' ? 'claude' : named;
  const tool = config.tools?.[(name === 'claude' ? 'claude-code' : name) as Tool];
  const planningModel = modelId(chosenModel ?? config.defaultModel ?? tool?.model, name, config.models);
  if (!tool?.template) return loadSetup({ ...session, flags: { ...flags, engine: name, planningModel } }, project);
  const engine = session.engine ?? customEngine({ name, template: tool.template, shell: true });
  return loadSetup({ ...session, engine, flags: { ...flags, engine: undefined, planningModel } }, project);
}

/** ralphlike writes Claude's versions with a dot, and OpenCode wants the provider first. */
function modelId(alias: string | undefined, engine: unknown, aliases: RalphlikeConfig['models'] = {}) {
  if (alias === undefined) return undefined;
  const entry = Object.hasOwn(aliases, alias) ? aliases[alias] : undefined;
  const id = entry?.id ?? (engine === 'cursor' ? alias : alias.replace(/^(claude-[a-z]+-\d+)\.(\d+)$/, '$1-$2'));
  const provider = entry?.provider ?? Object.entries(PROVIDERS).find(([family]) => id.startsWith(`${family}-`))?.[1];
  return engine === 'opencode' && provider && provider !== 'other' && !id.includes('/') ? `${provider}/${id}` : id;
}
