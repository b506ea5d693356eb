// Finds and loads the config file, and never runs code, since an agent or a cloned repository may have written the files
// around it. cosmiconfig can run code in three ways:
// - It loads scripts. Here every kind of file goes to the JSON loader.
// - It follows `$import`. The loader refuses that key as unknown before cosmiconfig sees it.
// - It reads its own settings from the current folder, including `.config/config.js`. See `withoutCurrentFolder`.

import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cosmiconfigSync, defaultLoadersSync, type Loader } from 'cosmiconfig';
import { codeOf, UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { refuseOversize } from '../formats/limits.ts';
import { parseConfig } from './parse.ts';
import { shownPath } from './project.ts';
import type { Values } from './schema.ts';
import { readUserText } from './user-text.ts';

const PLACES = [LAYOUT.config, LAYOUT.legacyConfig];

interface ConfigFile {
  path: string | null;
  values: Values;
  warnings: string[];
}

/**
 * cosmiconfig has no option that skips its own settings, so it is told that the current folder is a path that can hold
 * no files. `process.chdir` is not available in a worker thread, and would misdirect a host program's file operations
 * in flight. `create` is synchronous, so no other code sees the replaced function.
 */
function withoutCurrentFolder<Value>(create: () => Value): Value {
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { cwd } = process;
  process.cwd = () => '/dev/null';
  try {
    return create();
  } finally {
    process.cwd = cwd;
  }
}

function explorerFor(root: string) {
  const loader: Loader = (path, text) => parseConfig(text, shownPath(root, path));
  const loaders = Object.fromEntries([...Object.keys(defaultLoadersSync), 'default'].map((kind) => [kind, loader]));
  return withoutCurrentFolder(() =>
    cosmiconfigSync('vralphy', {
      searchPlaces: PLACES,
      searchStrategy: 'none',
      ignoreEmptySearchPlaces: false,
      loaders,
    }),
  );
}

function unreadable(name: string): UserError {
  return new UserError(`The config file ${name} cannot be read.`, 'Check that it is a file that you may read.');
}

export function readNamedConfig(root: string, path: string): ConfigFile {
  try {
    const stats = statSync(path);
    // cosmiconfig would read a pipe or a device to its end, which it may not have.
    if (!stats.isFile() && !stats.isDirectory())
      return { path, values: parseConfig(readUserText(path, path, 'config') ?? '', path), warnings: [] };
    refuseOversize('config', shownPath(root, path), stats.size);
    return { path, values: (explorerFor(root).load(path)?.config ?? {}) as Values, warnings: [] };
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    if (existsSync(path)) throw unreadable(path);
    throw new UserError(`There is no config file ${path}.`, 'Fix the path, or leave the flag out.');
  }
}

export function findConfig(root: string): ConfigFile {
  const [first, second] = PLACES.filter((place) => existsSync(join(root, place)));
  if (!first) return { path: null, values: {}, warnings: [] };
  // cosmiconfig reads a file whole, whatever its size.
  const stats = statSync(join(root, first));
  if (!stats.isFile()) throw unreadable(first);
  refuseOversize('config', first, stats.size);
  const found = explorerFor(root).search(root);
  // cosmiconfig skips a file that it cannot read, which would silently drop the user's checks and limits.
  if (found?.filepath !== join(root, first)) throw unreadable(first);
  const warnings = second ? [`${second} is ignored, because ${first} exists. Move its settings there.`] : [];
  return { path: found.filepath, values: (found.config ?? {}) as Values, warnings };
}
