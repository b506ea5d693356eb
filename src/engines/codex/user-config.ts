import { join } from 'node:path';
import { parse } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import { type Environment, userFolder } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';

export function codexHome(env: Environment): string {
  return userFolder(env, 'CODEX_HOME', '.codex');
}

/** The user's own Codex settings. A broken file reads as empty, since Codex itself says what is wrong with it. */
export function userConfig(env: Environment): unknown {
  return bestEffort(() => parse(readIfPresent(join(codexHome(env), 'config.toml')) ?? '')) ?? {};
}
