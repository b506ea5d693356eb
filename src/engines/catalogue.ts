import type { Effort, EngineChoice, Models } from './engine.ts';

/** A model that the installed engine offers. */
export interface Offer {
  id: string;
  efforts: readonly string[];
}

const EFFORTS: readonly Effort[] = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** For each tier, the families that stand for it, best first. `#` is a version, and the newest is taken. */
const TIERS = new Map([
  ['opus', ['claude-opus-#', 'gpt-#-astra', 'gpt-#-sol', 'gpt-#', 'gemini-#-pro']],
  ['sonnet', ['claude-sonnet-#', 'gpt-#-sol', 'gpt-#-terra', 'gpt-#', 'gemini-#-flash']],
  ['haiku', ['claude-haiku-#', 'gpt-#-luna', 'gpt-#-mini', 'gemini-#-flash-lite']],
]);

const OTHER_NAMES = new Map([
  ['gpt-4', ['gpt-4-turbo', 'gpt-4']],
  ['deepseek-r1', ['deepseek-r1', 'deepseek-reasoner']],
]);

/** A model is taken from its maker before a reseller. */
const MAKERS = /^(?:anthropic|openai|google|deepseek)\//;

/** Resolves a choice against an engine's offers, which are empty when it could not list them. */
export function chooseModels(engine: string, choice: EngineChoice, offers: readonly Offer[]): Models {
  const warnings = new Set<string>();
  const resolve = (name: string | undefined) => {
    if (name === undefined) return { id: null, effort: choice.effort };
    const offer = findOffer(name, offers);
    if (offer) return { id: offer.id, effort: choice.effort && fitEffort(choice.effort, offer, warnings) };
    const isTier = TIERS.has(name.toLowerCase());
    const problem =
      offers.length > 0 ? `does not list a model for "${name}"` : `could not list its models for "${name}"`;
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

function findOffer(name: string, offers: readonly Offer[]): Offer | undefined {
  const wanted = name.toLowerCase();
  const ranked = offers.toSorted((a, b) => Number(MAKERS.test(b.id)) - Number(MAKERS.test(a.id)));
  const named = (id: string) =>
    ranked.find((offer) => offer.id.toLowerCase() === id) ?? ranked.find((offer) => bareId(offer) === id);
  const candidates =
    TIERS.get(wanted)?.map((family) => newest(family, ranked)) ?? (OTHER_NAMES.get(wanted) ?? [wanted]).map(named);
  return candidates.find(Boolean);
}

function newest(family: string, offers: readonly Offer[]): Offer | undefined {
  const pattern = new RegExp(`^${family.replace('#', '(\\d+)(?:[.-](\\d{1,2}))?')}$`);
  const version = (offer: Offer) => {
    const [, major = 0, minor = 0] = pattern.exec(bareId(offer)) ?? [];
    return Number(major) * 100 + Number(minor);
  };
  const members = offers.filter((offer) => version(offer) > 0);
  const fromMakers = members.filter((offer) => MAKERS.test(offer.id));
  return (fromMakers.length > 0 ? fromMakers : members).toSorted((a, b) => version(b) - version(a))[0];
}

function bareId(offer: Offer): string {
  return offer.id.slice(offer.id.lastIndexOf('/') + 1).toLowerCase();
}

function fitEffort(effort: Effort, offer: Offer, warnings: Set<string>): Effort {
  const distance = (level: Effort) => Math.abs(EFFORTS.indexOf(level) - EFFORTS.indexOf(effort));
  const [nearest] = EFFORTS.filter((level) => offer.efforts.includes(level)).sort((a, b) => distance(a) - distance(b));
  if (nearest === undefined) warnings.add(`${offer.id} has no effort levels, so "${effort}" has no effect on it.`);
  else if (nearest !== effort) warnings.add(`${offer.id} has no "${effort}" effort, so it runs at "${nearest}".`);
  return nearest ?? effort;
}
