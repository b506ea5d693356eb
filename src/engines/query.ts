import { capture } from '../system/process.ts';
import { findProgram } from '../system/which.ts';
import type { Place } from './engine.ts';

const QUERY_TIMEOUT_MS = 30_000;

/** Runs one of an engine's own subcommands that calls no model. `null` when the engine is not installed. */
export async function query(program: string, args: string[], { cwd, env }: Place, signal?: AbortSignal) {
  const file = findProgram(program, env);
  return file ? capture({ file, args, cwd, env }, { timeoutMs: QUERY_TIMEOUT_MS, signal }) : null;
}
