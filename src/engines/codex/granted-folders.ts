import { existsSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { topOf } from '../../system/repository.ts';
import { packageCaches } from '../../system/sandbox/caches.ts';
import { makeFolders } from '../../system/sandbox/rules.ts';
import type { Call } from '../engine.ts';

/** Codex's sandbox makes these in each writable folder, and leaves them when it is stopped during a command. */
const PLACEHOLDERS = ['.agents', '.aws', '.codex', '.git'];

/** Makes the writable folders, whose parents are read-only inside the sandbox. Returns what removes placeholders. */
export function prepareFolders({ access, confined, cwd, env }: Call): () => void {
  if (access.kind === 'read' || (access.kind === 'project' && confined)) return () => {};
  const granted = access.kind === 'one-file' ? [dirname(access.path)] : [cwd, topOf(cwd)];
  makeFolders(access.kind === 'one-file' ? granted : packageCaches(env).toMake);
  const absent = granted
    .flatMap((folder) => PLACEHOLDERS.map((name) => join(folder, name)))
    .filter((path) => !existsSync(path));
  // One that holds the agent's work stays.
  return () => absent.forEach((folder) => bestEffort(() => rmdirSync(folder)));
}
