import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Environment, homeOf } from '../command.ts';
import { readUnlessHidden } from '../files.ts';
import { findProgram, pathFolders } from '../which.ts';
import { contains, realPath } from './rules.ts';

const MAC = process.platform === 'darwin';
const CACHE_VARIABLE = new RegExp(
  `^(${[
    'npm_config_(cache|devdir)',
    'p?npm_config_(store|cache|state)_dir',
    'YARN_(CACHE|GLOBAL)_FOLDER',
    'BUN_INSTALL_CACHE_DIR',
    '(PIP|UV|POETRY|PIPENV|COMPOSER)_CACHE_DIR',
    'UV_PYTHON_INSTALL_DIR',
    'CARGO_(BUILD_)?TARGET_DIR',
    'GO(MOD)?CACHE',
    'GOTMPDIR',
    '(COREPACK|PRE_COMMIT)_HOME',
    '(DENO|CCACHE|SCCACHE)_DIR',
    'PLAYWRIGHT_BROWSERS_PATH',
    'CYPRESS_CACHE_FOLDER',
    'NUGET_PACKAGES',
    'PUB_CACHE',
  ].join('|')})$`,
  'i',
);
/** Caches under the home folder that are writable where they exist, but are not worth making for everyone. */
const RARER_CACHES = ['.pnpm-store', '.nuget/packages', '.ivy2', '.pub-cache', '.composer/cache', '.node-gyp'];
const GRADLE_SETTINGS = ['init.d', 'init.gradle', 'init.gradle.kts', 'gradle.properties'];
const PNPM_STORE_IN_USE = /^\s*"?storeDir"?: *["']?(\/.*?)\/v\d+["']?,?\r?$/m;
const PNPM_STORE_SETTING = /^\s*(store-dir\s*=|storeDir:)/m;

export function temporaryFolders(env: Environment): string[] {
  const system = MAC ? ['/tmp', '/var/tmp', '/var/folders'] : ['/tmp', '/var/tmp'];
  return [...system, ...usable([env.TMPDIR, env.TMP, env.TEMP, env.XDG_RUNTIME_DIR], env)];
}

/**
 * `folders` are where package managers keep what they download, and `toMake` leaves out those of tools that are not
 * installed. `programs` (folders on PATH) and `settings` lie inside those folders, but must stay read-only.
 */
export function packageCaches(env: Environment): Record<'folders' | 'toMake' | 'programs' | 'settings', string[]> {
  const home = (path: string) => join(homeOf(env), path);
  const forAll = [
    env.XDG_CACHE_HOME,
    home('.cache'),
    MAC ? home('Library/Caches') : undefined,
    home('.npm'),
    /-Dmaven\.repo\.local=(\S+)/.exec(`${env.MAVEN_OPTS} ${env.MAVEN_ARGS}`)?.[1],
    ...Object.entries(env).map(([name, value]) => (CACHE_VARIABLE.test(name) ? value : undefined)),
  ];
  const gradle = env.GRADLE_USER_HOME || home('.gradle');
  const byTool = Object.entries({
    yarn: [home('.yarn/berry')],
    pnpm: [...within(pnpmHome(env), 'store', '.tools'), join(env.XDG_STATE_HOME || home('.local/state'), 'pnpm')],
    bun: within(env.BUN_INSTALL || home('.bun'), 'install/cache'),
    uv: within(env.XDG_DATA_HOME || home('.local/share'), 'uv/python'),
    cargo: within(env.CARGO_HOME || home('.cargo'), 'registry', 'git'),
    go: within(env.GOPATH?.split(delimiter)[0] || home('go'), 'pkg'),
    // Maven and Gradle often come as wrappers in the project.
    java: [gradle, ...within(env.MAVEN_USER_HOME || home('.m2'), 'repository', 'wrapper')],
  });
  const isInstalled = (tool: string) => findProgram(tool, env) !== null || (tool === 'java' && !!env.JAVA_HOME);
  const folders = usable([...forAll, ...byTool.flatMap(([, paths]) => paths), ...RARER_CACHES.map(home)], env);
  const toMake = usable([...forAll, ...byTool.flatMap(([tool, paths]) => (isInstalled(tool) ? paths : []))], env);
  return { folders, toMake, programs: programFolders(folders, env), settings: within(gradle, ...GRADLE_SETTINGS) };
}

function within(folder: string, ...names: string[]): string[] {
  return names.map((name) => join(folder, name));
}

function pnpmHome(env: Environment): string {
  const data = env.XDG_DATA_HOME || join(homeOf(env), MAC ? 'Library' : '.local/share');
  return env.PNPM_HOME || join(data, 'pnpm');
}

/**
 * The folders on PATH that are inside a cache. The active virtual environment is left out: Poetry keeps it in its
 * cache, and an install writes to its `bin`.
 */
function programFolders(caches: string[], env: Environment): string[] {
  const realCaches = caches.map(realPath);
  const onPath = pathFolders(env).filter((folder) => isAbsolute(folder));
  return onPath
    .filter((folder) => !(env.VIRTUAL_ENV && contains(env.VIRTUAL_ENV, folder)))
    .map(realPath)
    .filter((folder) => realCaches.some((cache) => contains(cache, folder)));
}

/** Drops values such as `GOCACHE=off`, and any that would open the whole home folder. */
function usable(paths: (string | undefined)[], env: Environment): string[] {
  const home = realPath(homeOf(env));
  return paths.filter((path): path is string => !!path && isAbsolute(path) && !contains(realPath(path), home));
}

/**
 * The store that pnpm would use for this repository outside the sandbox, where it has to be told. Inside, it sees the
 * repository as a separate disk, makes a second store in it, and refuses the existing `node_modules`.
 */
export function pnpmStore(repository: string, env: Environment): string | undefined {
  const read = (folder: string, name: string) => readUnlessHidden(join(folder, name)) ?? '';
  const inUse = PNPM_STORE_IN_USE.exec(read(repository, 'node_modules/.modules.yaml'))?.[1];
  if (inUse) return inUse;
  const usesPnpm =
    ['pnpm-lock.yaml', 'pnpm-workspace.yaml'].some((name) => existsSync(join(repository, name))) ||
    read(repository, 'package.json').includes('"pnpm@');
  const settings = [read(repository, '.npmrc'), read(repository, 'pnpm-workspace.yaml'), read(homeOf(env), '.npmrc')];
  return usesPnpm && !settings.some((text) => PNPM_STORE_SETTING.test(text)) ? join(pnpmHome(env), 'store') : undefined;
}
