import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageCaches, temporaryFolders } from '../../system/sandbox/caches.ts';
import { makeFolders } from '../../system/sandbox/rules.ts';
import type { Call } from '../engine.ts';
import { workTreeOf } from '../folders.ts';
import { overrides } from './overrides.ts';

type Paths = Record<string, 'read' | 'write'>;

export function permissionArgs({ access, confined, cwd, env }: Call): string[] {
  // A command that the user's rules allow would run outside the sandbox.
  if (access.kind === 'read') return ['--ignore-rules', ...profile({})];
  if (access.kind === 'one-file') return ['--ignore-rules', ...folderProfile(access.path)];
  // Its own sandbox would have to start inside vralphy's, which already sets the same bounds.
  if (confined) return ['--sandbox', 'danger-full-access'];
  const root = workTreeOf(cwd) ?? cwd;
  const caches = packageCaches(env);
  const writable = grant('write', [root, ...temporaryFolders(env), ...caches.folders]);
  const readOnly = grant('read', [join(root, '.git'), ...caches.programs, ...caches.settings, ...access.readOnly]);
  return profile({ ...writable, ...readOnly }, { enabled: true });
}

/** Inside the sandbox it is too late: their parents are read-only. */
export function makeGrantedFolders({ access, confined, env }: Call): void {
  if (access.kind === 'one-file') makeFolders([dirname(access.path)]);
  if (access.kind === 'project' && !confined) makeFolders(packageCaches(env).folders);
}

/** Codex's sandbox fails to start when it is granted a single file. */
export function folderProfile(file: string): string[] {
  return profile({ [dirname(file)]: 'write' });
}

/** For a missing path, the sandbox would put a placeholder in the project. */
function grant(access: 'read' | 'write', paths: string[]): Paths {
  return Object.fromEntries(paths.filter((path) => existsSync(path)).map((path) => [path, access]));
}

function profile(paths: Paths, network = { enabled: false }): string[] {
  return overrides({
    default_permissions: 'vralphy',
    'permissions.vralphy': { filesystem: { ':root': 'read', ...paths }, network },
  });
}
