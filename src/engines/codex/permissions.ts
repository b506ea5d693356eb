import { existsSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { packageCaches, temporaryFolders } from '../../system/sandbox/caches.ts';
import { contains, makeFolders } from '../../system/sandbox/rules.ts';
import type { Call } from '../engine.ts';
import { workTreeOf } from '../folders.ts';
import { overrides } from './overrides.ts';

const GLOB = /[*?[\]]/;

export function permissionArgs({ access, confined, cwd, env }: Call): string[] {
  // A command that the user's rules allow would run outside the sandbox.
  if (access.kind === 'read') return ['--ignore-rules', ...profile(filesystem(cwd, [], []))];
  if (access.kind === 'one-file') return ['--ignore-rules', ...folderProfile(access.path, cwd)];
  // Its own sandbox would have to start inside vralphy's, which already sets the same bounds.
  if (confined) return ['--sandbox', 'danger-full-access'];
  const caches = packageCaches(env);
  const writable = [cwd, ...temporaryFolders(env), ...caches.folders].filter((path) => existsSync(path));
  return profile({
    ...filesystem(cwd, writable, [...caches.programs, ...caches.settings, ...access.readOnly]),
    // A monorepo installs dependencies at its top. Codex itself keeps `.git` read-only in each root.
    workspace_roots: { [workTreeOf(cwd) ?? cwd]: true },
    network: { enabled: true },
  });
}

/** Inside the sandbox it is too late: their parents are read-only. */
export function makeGrantedFolders({ access, confined, env }: Call): void {
  if (access.kind === 'one-file') makeFolders([dirname(access.path)]);
  if (access.kind === 'project' && !confined) makeFolders(packageCaches(env).folders);
}

/** Codex's sandbox fails to start when it is granted a single file. */
export function folderProfile(file: string, cwd: string): string[] {
  return profile(filesystem(cwd, [dirname(file)], []));
}

/** Codex refuses a path with a glob character and has no escape, so the project's paths are given relative to it. */
function filesystem(cwd: string, writable: string[], readOnly: string[]) {
  const inside: Record<string, string> = {};
  const outside: Record<string, string> = {};
  for (const path of [...writable, ...readOnly]) {
    const [rules, key] = contains(cwd, path) ? [inside, relative(cwd, path) || '.'] : [outside, path];
    if (!GLOB.test(key)) rules[key] = readOnly.includes(path) ? 'read' : 'write';
  }
  return { filesystem: { ':root': 'read', ...outside, ':workspace_roots': inside } };
}

function profile(permissions: Record<string, unknown>): string[] {
  return overrides({ default_permissions: 'vralphy', 'permissions.vralphy': permissions });
}
