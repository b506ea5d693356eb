import type { Call } from './engine.ts';

const ENGINE_DEFAULT_MS = 120_000;
const AS_GOOD_AS_NONE_MS = 24 * 3_600_000;

/** The limit for an agent's shell command, which is never lower than the engines' own. */
export function commandTimeout({ commandTimeoutMs }: Call): number {
  return Math.ceil(Math.max(commandTimeoutMs || AS_GOOD_AS_NONE_MS, ENGINE_DEFAULT_MS));
}

export function bypassesPermissions({ permissionMode }: Call): boolean {
  return permissionMode === 'bypassPermissions' || permissionMode === 'yolo';
}

/** An engine takes a prompt that starts with a slash for one of its own commands. */
export function plainPrompt(prompt: string): string {
  return prompt.trimStart().startsWith('/') ? `Your instructions:\n\n${prompt}` : prompt;
}
