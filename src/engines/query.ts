import { basename, join, resolve } from 'node:path';
import { capture } from '../system/capture.ts';
import { readIfPresent, withTempFolder } from '../system/files.ts';
import { findProgram } from '../system/which.ts';
import type { Place } from './engine.ts';

const QUERY_TIMEOUT_MS = 30_000;

/** Where a program is installed, or `null`. A path counts from the place's folder. */
export function locate(program: string, { cwd, env }: Place): string | null {
  return findProgram(basename(program) === program ? program : resolve(cwd, program), env);
}

/** Runs one of an engine's own subcommands that calls no model. `null` when the engine is not installed. */
export async function query(program: string, args: string[], { cwd, env }: Place, signal?: AbortSignal) {
  const file = locate(program, { cwd, env });
  return file ? capture({ file, args, cwd, env }, { timeoutMs: QUERY_TIMEOUT_MS, signal }) : null;
}

/** The stdout of such a subcommand, by way of a file: OpenCode exits before a pipe has taken a long answer. */
export async function longAnswer(program: string, args: string[], place: Place): Promise<string> {
  const file = locate(program, place);
  if (!file) return '';
  return withTempFolder(async (folder) => {
    await query('/bin/sh', ['-c', 'exec "$@" > "$0"', join(folder, 'answer'), file, ...args], place);
    return readIfPresent(join(folder, 'answer')) ?? '';
  });
}
