import type { EngineContext } from '../engine.ts';
import { isOlder } from '../version.ts';

/** Older versions take every unknown key under `agents` for the name of an agent, and then do not start. */
export function hasSubagentSettings({ version }: EngineContext): boolean {
  return !isOlder(version, '0.145.0');
}

export function withoutSubagents(context: EngineContext): Record<string, unknown> {
  return hasSubagentSettings(context) ? { 'agents.enabled': false } : { 'features.multi_agent': false };
}
