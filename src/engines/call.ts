import type { Call } from './engine.ts';

const ENGINE_DEFAULT_MS = 120_000;
const NO_LIMIT_MS = 24 * 3_600_000;

/** The limit for an agent's shell command, which is never lower than the engines' default. */
export function commandTimeout({ commandTimeoutMs }: Call): number {
  return Math.ceil(Math.max(commandTimeoutMs || NO_LIMIT_MS, ENGINE_DEFAULT_MS));
}

export function bypassesPermissions({ permissionMode }: Call): boolean {
  return permissionMode === 'bypassPermissions' || permissionMode === 'yolo';
}

/** Keeps an engine from reading a prompt that starts with a slash as one of its own commands. */
export function plainPrompt(prompt: string): string {
  return prompt.trimStart().startsWith('/') ? `Your instructions:\n\n${prompt}` : prompt;
}
