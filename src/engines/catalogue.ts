import type { Effort, EngineChoice, Models } from './engine.ts';

/** A model that the installed engine lists. */
export interface ListedModel {
  id: string;
  efforts: readonly string[];
}

const EFFORTS: readonly Effort[] = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** For each tier, the model families that belong to it, best first. `#` is a version, and the newest is taken. */
const TIERS = new Map([
  ['opus', ['claude-opus-#', 'gpt-#-astra', 'gpt-#-sol', 'gpt-#', 'gemini-#-pro']],
  ['sonnet', ['claude-sonnet-#', 'gpt-#-sol', 'gpt-#-terra', 'gpt-#', 'gemini-#-flash']],
  ['haiku', ['claude-haiku-#', 'gpt-#-luna', 'gpt-#-mini', 'gemini-#-flash-lite']],
]);

const OTHER_NAMES = new Map([
  ['gpt-4', ['gpt-4-turbo', 'gpt-4']],
  ['deepseek-r1', ['deepseek-r1', 'deepseek-reasoner']],
]);

/** A model's maker is preferred to a reseller. */
const MAKERS = /^(?:anthropic|openai|google|deepseek)\//;

/** Resolves a choice against the models that an engine lists. `available` is empty if it could not list them. */
export function chooseModels(engine: string, choice: EngineChoice, available: readonly ListedModel[]): Models {
  const warnings = new Set<string>();
  const resolve = (name: string | undefined) => {
    if (name === undefined) return { id: null, effort: choice.effort };
    const model = findModel(name, available);
    if (model) return { id: model.id, effort: choice.effort && fitEffort(choice.effort, model, warnings) };
    const isTier = TIERS.has(name.toLowerCase());
    const problem =
      available.length > 0 ? `does not list a model for "${name}"` : `could not list its models for "${name}"`;
    warnings.add(`${engine} ${problem}, so ${isTier ? 'its default model is used' : 'that id is passed on as it is'}.`);
    return { id: isTier ? null : name, effort: choice.effort };
  };
  const planning = resolve(choice.planningModel);
  const executor = resolve(choice.executorModel);
  return {
    planning: planning.id,
    executor: executor.id,
    effort: planning.effort ?? null,
    ...(executor.id !== null && executor.effort !== planning.effort && { executorEffort: executor.effort }),
    warnings: [...warnings],
  };
}

export function namesAModel(choice: EngineChoice): boolean {
  return choice.planningModel !== undefined || choice.executorModel !== undefined;
}

function findModel(name: string, available: readonly ListedModel[]): ListedModel | undefined {
  const wanted = name.toLowerCase();
  const ranked = available.toSorted((a, b) => Number(MAKERS.test(b.id)) - Number(MAKERS.test(a.id)));
  const named = (id: string) =>
    ranked.find((model) => model.id.toLowerCase() === id) ?? ranked.find((model) => bareId(model) === id);
  const candidates =
    TIERS.get(wanted)?.map((family) => newest(family, ranked)) ?? (OTHER_NAMES.get(wanted) ?? [wanted]).map(named);
  return candidates.find(Boolean);
}

function newest(family: string, available: readonly ListedModel[]): ListedModel | undefined {
  const pattern = new RegExp(`^${family.replace('#', '(\\d+)(?:[.-](\\d{1,2}))?')}$`);
  const version = (model: ListedModel) => {
    const [, major = 0, minor = 0] = pattern.exec(bareId(model)) ?? [];
    return Number(major) * 100 + Number(minor);
  };
  const members = available.filter((model) => version(model) > 0);
  const fromMakers = members.filter((model) => MAKERS.test(model.id));
  return (fromMakers.length > 0 ? fromMakers : members).toSorted((a, b) => version(b) - version(a))[0];
}

function bareId(model: ListedModel): string {
  return model.id.slice(model.id.lastIndexOf('/') + 1).toLowerCase();
}

function fitEffort(effort: Effort, model: ListedModel, warnings: Set<string>): Effort {
  const distance = (level: Effort) => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(effort));
  const [nearest] = EFFORTS.filter((level) => model.efforts.includes(level)).sort((a, b) => distance(a) - distance(b));
  if (nearest === undefined) warnings.add(`${model.id} has no effort levels, so "${effort}" has no effect on it.`);
  else if (nearest !== effort) warnings.add(`${model.id} has no "${effort}" effort, so it runs at "${nearest}".`);
  return nearest ?? effort;
}
