import { UserError } from '../errors.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import type { Engine, EngineContext } from './engine.ts';
import { opencode } from './opencode/opencode.ts';
import { query } from './query.ts';

export const ENGINES: readonly Engine[] = [claude, codex, opencode];

export function engineNamed(name: string, among: readonly Engine[] = ENGINES): Engine {
  const engine = among.find((known) => known.name === name.toLowerCase());
  if (engine) return engine;
  const names = among.map((known) => known.name).join(', ');
  throw new UserError(`There is no engine named "${name}".`, `Use one of: ${names}.`);
}

/** `null` when the engine is not installed or does not state a version. */
export async function engineVersion(engine: Engine, context: EngineContext): Promise<string | null> {
  const answer = engine.note ? null : await query(engine.program, ['--version'], context);
  return answer?.exitCode === 0 ? (/\d+\.\d+[\w.+-]*/.exec(answer.stdout)?.[0] ?? null) : null;
}
