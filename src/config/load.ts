import { resolve } from 'node:path';
import { UserError } from '../errors.ts';
import { nearest } from '../formats/nearest.ts';
import { type Environment, withHome } from '../system/command.ts';
import { engineNames, unknownEngine } from './engines.ts';
import { findConfig, readNamedConfig } from './file.ts';
import {
  flagOf,
  misspeltVariableWarnings,
  refuseFlagAsValue,
  valuesFromFlags,
  valuesFromVariables,
  variableOf,
} from './overrides.ts';
import { shownPath } from './project.ts';
import { type Defaulted, type Fallback, fields, type Key, type Values } from './schema.ts';

/** Durations are in milliseconds, with `0` for none. Paths are absolute. */
export type Settings = Omit<Values, 'fallback'> &
  Required<Pick<Values, Exclude<Defaulted, 'fallback'>>> & { fallback: (Fallback & { engine: string })[] };

export interface Config {
  settings: Settings;
  /** Where each value came from: `--engine`, `VRALPHY_ENGINE`, `.vralphy/config.json` or `default`. */
  origins: Record<keyof Settings, string>;
  file: string | null;
  warnings: string[];
}

interface ConfigInput {
  root: string;
  cwd: string;
  configFlag?: string;
  /** The parsed options of the command line. Those that are not settings are ignored. */
  flags: Record<string, unknown>;
  env: Environment;
  /** Engines that a flag may name besides the shipped ones and the file's. */
  engines?: readonly { name: string }[];
}

interface Layer {
  values: Values;
  originOf(key: Key): string;
}

const TIER_ALIAS = /^(opus|sonnet|haiku)$/i;

const DEFAULTS: Values = Object.fromEntries(
  fields.flatMap((field) => (field.default === undefined ? [] : [[field.key, field.schema.parse(field.default)]])),
);

function absolute(path: string, base: string, env: Environment): string {
  return resolve(base, withHome(path, env));
}

function withAbsolutePaths(values: Values, base: string, env: Environment): Values {
  return {
    ...values,
    skillsDir: values.skillsDir && absolute(values.skillsDir, base, env),
    agentsDir: values.agentsDir && absolute(values.agentsDir, base, env),
    engines: values.engines?.map((engine) => ({
      ...engine,
      writable: engine.writable?.map((path) => absolute(path, base, env)),
    })),
    sandboxWritable: values.sandboxWritable?.map((path) => absolute(path, base, env)),
    sandboxAllow: values.sandboxAllow?.map((name) => (/^\w+$/.test(name) ? name : absolute(name, base, env))),
  };
}

/** Drops the file's model ids when a flag or variable picks another engine, which would not know them. */
function forEngine(values: Values, engine: string | undefined): { values: Values; dropped: string[] } {
  if (!engine || !values.engine || engine === values.engine) return { values, dropped: [] };
  const dropped = new Set<string>();
  const keep = (model: string | undefined) => {
    if (model === undefined || TIER_ALIAS.test(model)) return true;
    dropped.add(model);
    return false;
  };
  const kept = {
    planningModel: keep(values.planningModel) ? values.planningModel : undefined,
    executorModel: keep(values.executorModel) ? values.executorModel : undefined,
    fallback: values.fallback?.filter((to) => to.engine || (keep(to.planningModel) && keep(to.executorModel))),
  };
  return { values: { ...values, ...kept }, dropped: [...dropped] };
}

/** Any word may be a model, so a misspelt engine in `fallback` would otherwise fail only at a usage limit. */
function fallbackWarnings({ fallback = [], engines }: Values, fileName: string): string[] {
  return fallback.flatMap(({ engine, planningModel = '' }) => {
    const meant = engine ? undefined : nearest(planningModel.replace(/\/.*/, ''), engineNames(engines));
    return meant ? [`${fileName}: the fallback "${planningModel}" is read as a model. Did you mean ${meant}?`] : [];
  });
}

/** Takes each key from the first layer that sets it. */
function merge(layers: Layer[]): Pick<Config, 'settings' | 'origins'> {
  const picks = fields.map(({ key }) => ({ key, from: layers.find(({ values }) => values[key] !== undefined) }));
  const settings = Object.fromEntries(picks.flatMap(({ key, from }) => (from ? [[key, from.values[key]]] : [])));
  const origins = Object.fromEntries(picks.map(({ key, from }) => [key, from?.originOf(key) ?? 'default']));
  return { settings: settings as Settings, origins: origins as Config['origins'] };
}

/** Flags beat the environment, which beats the file, which beats the defaults. */
export function loadConfig({ root, cwd, configFlag, flags, env, engines = [] }: ConfigInput): Config {
  refuseFlagAsValue('--config', configFlag);
  const fromFlags = valuesFromFlags(flags);
  const fromVariables = valuesFromVariables(env);
  const file = configFlag === undefined ? findConfig(root) : readNamedConfig(root, absolute(configFlag, cwd, env));
  const fileName = file.path ? shownPath(root, file.path) : '';
  const { values: fromFile, dropped } = forEngine(file.values, fromFlags.engine ?? fromVariables.engine);

  const { settings, origins } = merge([
    { values: withAbsolutePaths(fromFlags, cwd, env), originOf: flagOf },
    { values: withAbsolutePaths(fromVariables, cwd, env), originOf: variableOf },
    { values: withAbsolutePaths(fromFile, root, env), originOf: () => fileName },
    { values: DEFAULTS, originOf: () => 'default' },
  ]);
  const unknown = unknownEngine(settings, engineNames([...settings.engines, ...engines]));
  if (unknown) throw new UserError(`${origins[unknown.path[0] as Key]} cannot be "${unknown.name}".`, unknown.advice);
  const fallback = (fromFile.fallback ?? []).map((to) => ({ engine: settings.engine, ...to }));
  const warnings = [
    ...file.warnings,
    ...misspeltVariableWarnings(env),
    ...fallbackWarnings(fromFile, fileName),
    ...dropped.map(
      (model) =>
        `${model} is not used: ${fileName} sets it for ${file.values.engine}, and ${origins.engine} picks ${settings.engine}.`,
    ),
  ];
  return { settings: { ...settings, fallback }, origins, file: file.path, warnings };
}

export function describeSettings({ settings, origins }: Config): { key: string; value: string; origin: string }[] {
  return fields.map((field) => {
    const { key } = field;
    const value = settings[key];
    if (value === undefined) return { key, value: 'not set', origin: origins[key] };
    const shown = field.show?.(value) ?? (typeof value === 'string' ? value : JSON.stringify(value));
    return { key, value: shown || 'none', origin: origins[key] };
  });
}
