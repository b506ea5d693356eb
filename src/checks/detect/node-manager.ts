import { dirname, relative } from 'node:path';
import picomatch from 'picomatch';
import { globSync } from 'tinyglobby';
import { listAt } from '../../formats/json.ts';
import type { Folder } from './folder.ts';

export interface Manager {
  name: string;
  install: string;
  /** The command that starts an installed program without downloading one. */
  exec: string;
  /** The command that runs a script in every workspace that has it; Yarn 1 has no such command. */
  runInWorkspaces: string | null;
}

const MANAGERS = {
  pnpm: { exec: 'pnpm exec', runInWorkspaces: 'pnpm -r run', install: 'pnpm install --frozen-lockfile' },
  yarn: { exec: 'yarn run', runInWorkspaces: null, install: 'yarn install --frozen-lockfile' },
  bun: { exec: 'bun run', runInWorkspaces: "bun run --filter '*'", install: 'bun install --frozen-lockfile' },
  npm: { exec: 'npx --no-install', runInWorkspaces: 'npm run --workspaces --if-present', install: 'npm ci' },
};
const MODERN_YARN = { runInWorkspaces: 'yarn workspaces foreach -At run', install: 'yarn install --immutable' };
const INSTALL_WITHOUT_LOCKFILE = {
  pnpm: 'pnpm install --no-lockfile',
  yarn: 'yarn install --no-lockfile',
  bun: 'bun install --no-save',
  npm: 'npm install --no-package-lock',
};
export const LOCKFILES = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
const NAMES = ['pnpm', 'yarn', 'bun', 'npm'] as const;

/** The folders of a monorepo's packages. */
export function packagesOf(folder: Folder): string[] {
  const patterns = workspaceGlobs(folder).map((glob) => `${glob}/package.json`);
  if (patterns.length === 0) return [];
  return globSync(patterns, { cwd: folder.path, ignore: ['**/node_modules/**', 'package.json'] })
    .sort()
    .map((file) => dirname(file));
}

function workspaceGlobs(folder: Folder): string[] {
  const { workspaces } = folder.json('package.json');
  const declared = [...listAt(workspaces), ...listAt(workspaces, 'packages')];
  const pnpmList = /^packages:(.*(?:\r?\n(?:[\s#-].*)?)*)/m.exec(folder.read('pnpm-workspace.yaml'))?.[1] ?? '';
  const listed = pnpmList.replace(/#.*/g, '').match(/[^\s'",[\]-][^\s'",[\]]*/g) ?? [];
  return [...declared.map(String), ...listed].map((glob) => glob.replace(/\/$/, ''));
}

/** The package manager of a folder, which is that of the monorepo around it, if there is one. */
export function managerOf(folder: Folder): Manager {
  const root = installRootOf(folder);
  const declared = String(root.json('package.json').packageManager);
  const name =
    NAMES.find((manager) => declared.startsWith(`${manager}@`)) ??
    NAMES.find((manager) => root.has(...LOCKFILES[manager])) ??
    (root.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm');
  if (name === 'yarn' && (root.has('.yarnrc.yml') || /^yarn@(?!1\.)/.test(declared))) {
    return { name, ...MANAGERS.yarn, ...MODERN_YARN };
  }
  const install = root.has(...LOCKFILES[name]) ? MANAGERS[name].install : INSTALL_WITHOUT_LOCKFILE[name];
  // Inside a workspace npm installs that package alone, without the tools that the monorepo's root holds.
  const toRoot = name === 'npm' && root !== folder ? `cd ${relative(folder.path, root.path)} && ` : '';
  return { name, ...MANAGERS[name], install: toRoot + install };
}

function installRootOf(folder: Folder): Folder {
  if (folder.has(...Object.values(LOCKFILES).flat())) return folder;
  for (const parent of folder.upward()) {
    const globs = workspaceGlobs(parent).filter((glob) => glob && !glob.startsWith('!'));
    if (parent !== folder && picomatch(globs)(relative(parent.path, folder.path))) return parent;
  }
  return folder;
}
