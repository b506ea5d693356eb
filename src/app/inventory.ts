import { ENGINES, engineVersion } from '../engines/registry.ts';
import { findProgram } from '../system/which.ts';
import { mainEngine } from './crew.ts';
import { type Extension, findExtensions } from './extensions.ts';
import type { Setup } from './setup.ts';

export interface EngineListing {
  name: string;
  installed: boolean;
  selected: boolean;
  version: string | null;
  path: string | null;
  install: string;
}

export function listEngines(setup: Setup): Promise<EngineListing[]> {
  const { root, env } = setup;
  return Promise.all(
    ENGINES.map(async (engine) => {
      const path = findProgram(engine.program, env);
      const version = path && (await engineVersion(engine, { cwd: root, env }));
      const { name, install } = engine;
      return { name, installed: path !== null, selected: engine === mainEngine(setup), version, path, install };
    }),
  );
}

/** Warns of each file that had to be skipped. */
export function searchExtensions(kind: Extension['kind'], setup: Setup): { searched: string[]; found: Extension[] } {
  const key = kind === 'skill' ? 'skillsDir' : 'agentsDir';
  const where = { root: setup.root, folder: setup.settings[key], nativeFolder: mainEngine(setup)[key] };
  const { warnings, ...result } = findExtensions(kind, where);
  for (const warning of warnings) setup.view.say('warning', warning);
  return result;
}
