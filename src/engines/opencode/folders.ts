import { join, relative, sep } from 'node:path';
import { type Environment, userFolder } from '../../system/command.ts';
import { topOf } from '../../system/repository.ts';
import { mirror } from '../dry-run.ts';
import type { EngineContext } from '../engine.ts';

const SETTINGS = /^(?:opencode|config)\.jsonc?$/;
/** The files that settings may refer to: everything beside them, except what OpenCode itself installs there. */
const BESIDE_SETTINGS = /^(?!\.git|\.opencode$|node_modules$|package(?:-lock)?\.json$|bun\.lock)/;

/** OpenCode's folders, and the files in each that affect the list of models. */
const STATE = [
  { variable: 'XDG_DATA_HOME', usual: '.local/share', link: /^auth\.json$/ },
  { variable: 'XDG_STATE_HOME', usual: '.local/state' },
  { variable: 'XDG_CACHE_HOME', usual: '.cache', copy: /^(?:models.*\.json|version)$/ },
  { variable: 'XDG_CONFIG_HOME', usual: '.config', copy: SETTINGS, link: BESIDE_SETTINGS },
];

export function stateFolders(env: Environment): string[] {
  return STATE.map(({ variable, usual }) => join(userFolder(env, variable, usual), 'opencode'));
}

/** Copies the user's and the project's settings into a temporary folder, where OpenCode may write what it likes. */
export function temporaryCopy({ cwd, env }: EngineContext, folder: string): EngineContext {
  const variables = STATE.map(({ variable, usual, ...entries }) => {
    mirror(join(userFolder(env, variable, usual), 'opencode'), join(folder, variable, 'opencode'), entries);
    return [variable, join(folder, variable)];
  });
  const top = topOf(cwd);
  const steps = relative(top, cwd).split(sep).filter(Boolean);
  const copyOf = (path: string) => join(folder, 'project', path);
  // The deepest folder goes first, so that each folder above the project is a real one and not a link.
  for (let depth = steps.length; depth >= 0; depth--) {
    const level = steps.slice(0, depth).join(sep);
    for (const path of [level, join(level, '.opencode')])
      mirror(join(top, path), copyOf(path), { copy: SETTINGS, link: BESIDE_SETTINGS });
  }
  const inside = copyOf(steps.join(sep));
  return { cwd: inside, env: { ...env, ...Object.fromEntries(variables), PWD: inside } };
}
