import { join, relative, sep } from 'node:path';
import { type Environment, userFolder } from '../../system/command.ts';
import { topOf } from '../../system/repository.ts';
import { mirror } from '../dry-run.ts';
import type { Place } from '../engine.ts';

const SETTINGS = /^(?:opencode|config)\.jsonc?$/;
/** Settings may name the files beside them. The rest is what OpenCode installs there. */
const BESIDE_SETTINGS = /^(?!\.git|\.opencode$|node_modules$|package(?:-lock)?\.json$|bun\.lock)/;

/** Each of its folders, with what in it bears on the list of models. */
const STATE = [
  { variable: 'XDG_DATA_HOME', usual: '.local/share', link: /^auth\.json$/ },
  { variable: 'XDG_STATE_HOME', usual: '.local/state' },
  { variable: 'XDG_CACHE_HOME', usual: '.cache', copy: /^(?:models.*\.json|version)$/ },
  { variable: 'XDG_CONFIG_HOME', usual: '.config', copy: SETTINGS, link: BESIDE_SETTINGS },
];

export function stateFolders(env: Environment): string[] {
  return STATE.map(({ variable, usual }) => join(userFolder(env, variable, usual), 'opencode'));
}

/** The user's and the project's settings, in a folder where OpenCode may write what it likes. */
export function standInFor({ cwd, env }: Place, folder: string): Place {
  const variables = STATE.map(({ variable, usual, ...entries }) => {
    mirror(join(userFolder(env, variable, usual), 'opencode'), join(folder, variable, 'opencode'), entries);
    return [variable, join(folder, variable)];
  });
  const top = topOf(cwd);
  const steps = relative(top, cwd).split(sep).filter(Boolean);
  const copyOf = (path: string) => join(folder, 'project', path);
  // From the inside out, so that the way to the project is made of folders and not of links.
  for (let depth = steps.length; depth >= 0; depth--) {
    const level = steps.slice(0, depth).join(sep);
    for (const path of [level, join(level, '.opencode')])
      mirror(join(top, path), copyOf(path), { copy: SETTINGS, link: BESIDE_SETTINGS });
  }
  const inside = copyOf(steps.join(sep));
  return { cwd: inside, env: { ...env, ...Object.fromEntries(variables), PWD: inside } };
}
