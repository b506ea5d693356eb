import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { CwdAndEnv } from '../../config/session.ts';
import { readUserText, requireUserText } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { didYouMean } from '../../formats/nearest.ts';
import { packagePath } from '../../package-files.ts';
import { readCollection } from './collection/collection.ts';
import { fileLayer, type Layer, overrideLayer, stacked, without } from './collection/layer.ts';
import type { Collection } from './collection/model.ts';

export const BUILT_IN = 'builtin:';
const BUILT_INS = packagePath('templates/hats');
const PROJECT_FILE = 'ralph.yml';
const USER_FILE = '.ralph/config.yml';
const OVERRIDE = /^[\w-]+(\.[^\s=/]+)*=/;

/** `-H` and each `-c`, as they were typed. */
export interface HatsSources {
  hats?: string;
  configs: readonly string[];
}

export interface LoadedHats {
  collection: Collection;
  warnings: string[];
  /** The hats file, or else the config file, as the user named it. */
  subject: string;
  placeOf: Layer['placeOf'];
}

export function builtIns(): { name: string; description: string }[] {
  return builtInNames().map((name) => ({
    name: BUILT_IN + name,
    description: readCollection(builtInLayer(name)).collection.description,
  }));
}

/** The user's file, the project's, the hats, then the overrides. `null` when there is neither project file nor hats. */
export function loadHats({ hats, configs }: HatsSources, { cwd, env }: CwdAndEnv): LoadedHats | null {
  const named = configs.filter((config) => !OVERRIDE.test(config));
  const files = named.length === 0 && env.RALPH_CONFIG ? [env.RALPH_CONFIG] : named;
  const core = files.length > 0 ? files.map((file) => namedLayer(file, cwd)) : presentLayer(PROJECT_FILE, cwd);
  if (hats === undefined && core.length === 0) return null;

  const below = [...(env.HOME ? presentLayer(join(env.HOME, USER_FILE), cwd) : []), ...core];
  const layers =
    hats === undefined ? below : [...below.map((layer) => without(layer, ['hats', 'events'])), namedLayer(hats, cwd)];
  const layer = stacked([...layers, ...configs.filter((config) => OVERRIDE.test(config)).map(overrideLayer)]);
  const read = readCollection(layer);
  if (hats !== undefined && read.collection.hats.length === 0 && !layers.at(-1)?.values.event_loop)
    throw new UserError(`${hats}:1: there are no hats in this file.`, 'Put them under `hats:`, each by its id.');
  return { ...read, subject: hats ?? files.at(-1) ?? PROJECT_FILE, placeOf: layer.placeOf };
}

export function requireHats(sources: HatsSources, session: CwdAndEnv): LoadedHats {
  const loaded = loadHats(sources, session);
  if (loaded) return loaded;
  throw new UserError(`There is no ${PROJECT_FILE} here.`, `Name a file or a built-in with --hats: ${builtInList()}.`);
}

function namedLayer(source: string, cwd: string): Layer {
  if (source.startsWith(BUILT_IN)) return builtInLayer(source.slice(BUILT_IN.length));
  if (/^https?:\/\//i.test(source))
    throw new UserError(`${source} is not fetched: hats can run commands.`, 'Download it, read it, and name the file.');
  const fix = builtInNames().includes(source) ? `For the built-in, write ${BUILT_IN}${source}.` : 'Fix the path.';
  return fileLayer(requireUserText(resolve(cwd, source), source, fix, 'config'), source);
}

function presentLayer(file: string, cwd: string): Layer[] {
  const text = readUserText(resolve(cwd, file), file, 'config');
  return text === null ? [] : [fileLayer(text, file)];
}

function builtInLayer(name: string): Layer {
  const text = builtInNames().includes(name) ? readUserText(join(BUILT_INS, `${name}.yml`), name) : null;
  if (text !== null) return fileLayer(text, BUILT_IN + name);
  const fix = didYouMean(name, builtInNames(), `${BUILT_IN}%`) ?? `Name a file, or one of: ${builtInList()}.`;
  throw new UserError(`There are no built-in hats named "${name}".`, fix);
}

function builtInNames(): string[] {
  return readdirSync(BUILT_INS)
    .filter((file) => file.endsWith('.yml'))
    .map((file) => basename(file, '.yml'));
}

function builtInList(): string {
  return builtInNames()
    .map((name) => BUILT_IN + name)
    .join(', ');
}
