import { basename, join, resolve } from 'node:path';
import { capture } from '../system/capture.ts';
import { readIfPresent, withTempFolder } from '../system/files.ts';
import { findProgram } from '../system/which.ts';
import type { EngineContext } from './engine.ts';

const QUERY_TIMEOUT_MS = 30_000;

/** Where a program is installed, or `null`. A relative path is resolved from the context's folder. */
export function locate(program: string, { cwd, env }: EngineContext): string | null {
  return findProgram(basename(program) === program ? program : resolve(cwd, program), env);
}

/** Runs one of an engine's own subcommands that calls no model. `null` when the engine is not installed. */
export async function query(program: string, args: string[], { cwd, env }: EngineContext, signal?: AbortSignal) {
  const file = locate(program, { cwd, env });
  return file ? capture({ file, args, cwd, env }, { timeoutMs: QUERY_TIMEOUT_MS, signal }) : null;
}

/** The stdout of such a subcommand, through a file: OpenCode exits before a long answer has got through a pipe. */
export async function queryThroughFile(program: string, args: string[], context: EngineContext): Promise<string> {
  const file = locate(program, context);
  if (!file) return '';
  return withTempFolder(async (folder) => {
    await query('/bin/sh', ['-c', 'exec "$@" > "$0"', join(folder, 'answer'), file, ...args], context);
    return readIfPresent(join(folder, 'answer')) ?? '';
  });
}
