import { basename, resolve } from 'node:path';
import { capture } from '../system/process.ts';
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
