import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { defaultLoaders, type Loader, type PublicExplorerSync } from 'cosmiconfig';
import * as explorers from 'cosmiconfig/dist/ExplorerSync.js';
import { codeOf, UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { parseConfig } from './parse.ts';
import type { Values } from './schema.ts';
import { shownPath } from './shown-path.ts';

const PLACES = [LAYOUT.config, LAYOUT.legacyConfig];

interface ConfigFile {
  path: string | null;
  values: Values;
  warnings: string[];
}

/**
 * cosmiconfig runs code in three ways, and each is closed here. Every kind of file is read as JSON. `$import` fails
 * validation before it is followed. And `cosmiconfigSync` runs `.config/config.js` of the process's folder, so the
 * explorer is made without it.
 */
function explorerFor(root: string) {
  const loader: Loader = (path, text) => parseConfig(text, shownPath(root, path));
  const loaders = Object.fromEntries([...Object.keys(defaultLoaders), 'default'].map((kind) => [kind, loader]));
  const { ExplorerSync } = explorers as unknown as { ExplorerSync: new (options: object) => PublicExplorerSync };
  const search = { searchPlaces: PLACES, searchStrategy: 'none', ignoreEmptySearchPlaces: false };
  return new ExplorerSync({ moduleName: 'vralphy', ...search, loaders, transform: (found: unknown) => found });
}

function unreadable(name: string): UserError {
  return new UserError(`The config file ${name} cannot be read.`, 'Check that it is a file that you may read.');
}

export function readNamedConfig(root: string, path: string): ConfigFile {
  try {
    return { path, values: (explorerFor(root).load(path)?.config ?? {}) as Values, warnings: [] };
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    if (existsSync(path)) throw unreadable(path);
    throw new UserError(`There is no config file ${path}.`, 'Mend the path, or leave the flag out.');
  }
}

export function findConfig(root: string): ConfigFile {
  const [first, second] = PLACES.filter((place) => existsSync(join(root, place)));
  if (!first) return { path: null, values: {}, warnings: [] };
  const found = explorerFor(root).search(root);
  // The search passes over a file that it cannot read, and with it the user's checks and limits.
  if (found?.filepath !== join(root, first)) throw unreadable(first);
  const warnings = second ? [`${second} is ignored, because ${first} exists. Move its settings there.`] : [];
  return { path: found.filepath, values: (found.config ?? {}) as Values, warnings };
}
