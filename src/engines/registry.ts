import { UserError } from '../errors.ts';
import { claude } from './claude/claude.ts';
import { codex } from './codex/codex.ts';
import type { Engine } from './engine.ts';
import { opencode } from './opencode/opencode.ts';

export const ENGINES: readonly Engine[] = [claude, codex, opencode];

export function engineNamed(name: string, among: readonly Engine[] = ENGINES): Engine {
  const engine = among.find((known) => known.name === name.toLowerCase());
  if (engine) return engine;
  const names = among.map((known) => known.name).join(', ');
  throw new UserError(`There is no engine named "${name}".`, `Use one of: ${names}.`);
}
