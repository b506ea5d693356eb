import { mirror, withoutWriting } from '../dry-run.ts';
import type { EngineContext } from '../engine.ts';
import { query } from '../query.ts';
import { codexHome } from './user-config.ts';

/** Runs a subcommand that calls no model. In a dry run, Codex gets a temporary copy of its home folder. */
export function askCodex(args: string[], context: EngineContext) {
  const withOwnHome = (folder: string) => {
    mirror(codexHome(context.env), folder, { copy: /\.toml$|^models_cache\.json$/, link: /\.json$|^\.env$/ });
    return { ...context, env: { ...context.env, CODEX_HOME: folder } };
  };
  return withoutWriting(context, withOwnHome, (chosen) => query('codex', args, chosen));
}
