import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { topOf } from '../../system/repository.ts';
import { packageCaches, temporaryFolders } from '../../system/sandbox/caches.ts';
import { contains } from '../../system/sandbox/rules.ts';
import type { Call } from '../engine.ts';
import { overrides } from './overrides.ts';

const GLOB = /[*?[\]]/;

export function permissionArgs({ access, confined, cwd, env, permissionMode }: Call): string[] {
  // A command that the user's rules allow would run outside the sandbox.
  if (access.kind === 'read') return ['--ignore-rules', ...profile(filesystem(cwd, [], []))];
  if (access.kind === 'one-file') return ['--ignore-rules', ...folderProfile(access.path, cwd)];
  // Its own sandbox would have to start inside vralphy's, which already sets the same bounds.
  if (confined || permissionMode === 'yolo') return ['--sandbox', 'danger-full-access'];
  // A monorepo installs dependencies at its top.
  const root = topOf(cwd);
  const caches = packageCaches(env);
  const writable = [root, cwd, ...temporaryFolders(env), ...caches.folders];
  const readOnly = [join(root, '.git'), ...caches.programs, ...caches.settings, ...access.readOnly];
  return profile({ ...filesystem(cwd, present(writable), present(readOnly)), network: { enabled: true } });
}

/** For a missing path, the sandbox would put a placeholder file in the project. */
function present(paths: string[]): string[] {
  return paths.filter((path) => existsSync(path));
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
