import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import { textAt } from '../../formats/json.ts';
import { type Environment, userFolder } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { commonDirOf, locateRepository } from '../../system/repository.ts';
import type { EngineContext } from '../engine.ts';
import { foldersDownTo } from '../mcp.ts';

export function codexHome(env: Environment): string {
  return userFolder(env, 'CODEX_HOME', '.codex');
}

/** The user's own Codex settings. A broken file reads as empty, since Codex itself says what is wrong with it. */
export function userConfig(env: Environment): unknown {
  return configIn(codexHome(env));
}

/** The user's settings and then the project's, which Codex reads only if the user has marked the project as trusted. */
export function configLayers({ cwd, env }: EngineContext): unknown[] {
  const own = userConfig(env);
  const repository = locateRepository(cwd);
  // A worktree is trusted if the checkout that it was made from is.
  const roots = repository ? [repository.top, dirname(commonDirOf(repository))] : [];
  const trust = [cwd, ...roots].map((folder) => textAt(own, 'projects', folder, 'trust_level')).find(Boolean);
  const folders = trust === 'trusted' ? foldersDownTo(cwd, repository?.top ?? cwd) : [];
  return [own, ...folders.map((folder) => configIn(join(folder, '.codex')))];
}

function configIn(folder: string): unknown {
  return bestEffort(() => parse(readIfPresent(join(folder, 'config.toml')) ?? '')) ?? {};
}
