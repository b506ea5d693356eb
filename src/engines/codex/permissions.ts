import { existsSync, rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { topOf } from '../../system/repository.ts';
import { packageCaches, temporaryFolders } from '../../system/sandbox/caches.ts';
import { contains, makeFolders } from '../../system/sandbox/rules.ts';
import type { Call } from '../engine.ts';
import { overrides } from './overrides.ts';

const GLOB = /[*?[\]]/;
/** Codex's sandbox makes these in each writable folder, and leaves them behind if it is stopped during a command. */
const PLACEHOLDERS = ['.agents', '.aws', '.codex', '.git'];

const NO_SANDBOX = ['--sandbox', 'danger-full-access'];

export function permissionArgs(call: Call): string[] {
  const { access, confined, cwd, env, permissionMode, hidden = [] } = call;
  if (call.skipsOwnSandbox) return NO_SANDBOX;
  // The user's rules are ignored, because a command that they allow would run outside the sandbox.
  if (access.kind === 'read') return ['--ignore-rules', ...readingProfile(cwd, hidden)];
  if (access.kind === 'one-file') return ['--ignore-rules', ...folderProfile(access.path, cwd, hidden)];
  // Codex's sandbox would have to start inside vralphy's, which already sets the same limits.
  if (confined || permissionMode === 'yolo') return NO_SANDBOX;
  // A monorepo installs dependencies at its top.
  const root = topOf(cwd);
  const caches = packageCaches(env);
  const writable = [root, cwd, ...temporaryFolders(env), ...caches.folders];
  const readOnly = [join(root, '.git'), ...caches.programs, ...caches.settings, ...access.readOnly];
  return profile({ ...filesystem(cwd, present(writable), present(readOnly), hidden), network: { enabled: true } });
}

/** For a missing path, the sandbox would put a placeholder file in the project. */
function present(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path));
}

export function readingProfile(cwd: string, hidden: readonly string[] = []): string[] {
  return profile(filesystem(cwd, [], [], hidden));
}

/** Grants the file's whole folder, because Codex's sandbox fails to start when it is granted a single file. */
export function folderProfile(file: string, cwd: string, hidden: readonly string[] = []): string[] {
  return profile(filesystem(cwd, [dirname(file)], [], hidden));
}

/** Codex refuses a path with a glob character and has no escape, so the project's paths are given relative to it. */
function filesystem(cwd: string, writable: string[], readOnly: string[], hidden: readonly string[]) {
  const inside: Record<string, string> = {};
  const outside: Record<string, string> = {};
  for (const path of [...writable, ...readOnly, ...hidden]) {
    const [rules, key] = contains(cwd, path) ? [inside, relative(cwd, path) || '.'] : [outside, path];
    if (!GLOB.test(key)) rules[key] = hidden.includes(path) ? 'deny' : readOnly.includes(path) ? 'read' : 'write';
  }
  return { filesystem: { ':root': 'read', ...outside, ':workspace_roots': inside } };
}

function profile(permissions: Record<string, unknown>): string[] {
  return overrides({ default_permissions: 'vralphy', 'permissions.vralphy': permissions });
}

/**
 * Creates the writable folders, since their parents are read-only inside the sandbox. Returns a function that removes
 * the placeholders after the call.
 */
export function prepareFolders({ access, confined, cwd, env }: Call): () => void {
  if (access.kind === 'read' || (access.kind === 'project' && confined)) return () => {};
  const granted = access.kind === 'one-file' ? [dirname(access.path)] : [cwd, topOf(cwd)];
  makeFolders(access.kind === 'one-file' ? granted : packageCaches(env).toMake);
  const absent = granted
    .flatMap((folder) => PLACEHOLDERS.map((name) => join(folder, name)))
    .filter((path) => !existsSync(path));
  // Only an empty folder can be removed this way, so one that the agent has put files in stays.
  return () => absent.forEach((folder) => bestEffort(() => rmdirSync(folder)));
}
