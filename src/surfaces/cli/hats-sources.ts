import { existsSync } from 'node:fs';
import type { HatsSources } from '../../features/hats/load.ts';
import type { Invoked } from './define.ts';

const YAML = /\.ya?ml$/i;

export function hatsSources({ hats, c = [], config }: Invoked['flags']): HatsSources {
  return { hats, configs: [YAML.test(config) ? config : [], c].flat() };
}

/** Whether `run` is meant for hats: they are named, or a ralph.yml is there and nothing else is named. */
export function wantsHats({ args: [target], flags }: Invoked): boolean {
  const { hats, configs } = hatsSources(flags);
  if (hats !== undefined) return true;
  if (configs.length > 0) return configs.some((source) => YAML.test(source) || /=|^builtin:/.test(source));
  const hasTarget = target !== undefined && !target.startsWith('-');
  return !hasTarget && (Boolean(process.env.RALPH_CONFIG) || existsSync('ralph.yml'));
}
