import { hash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { type Environment, userFolder } from '../system/command.ts';
import { locateRepository, type Repository, topOf } from '../system/repository.ts';

export interface Project {
  root: string;
  repository: ProjectRepository | null;
}

export interface ProjectRepository extends Repository {
  /** The project's folder from the top: empty, or ending in `/`. */
  prefix: string;
  /** Holds the lock, which all projects in the checkout share. */
  lockDir: string;
  /** Holds this project's journals and checkpoint, where `git clean` cannot reach them. */
  stateDir: string;
}

const MARKERS = [LAYOUT.home, LAYOUT.plan, LAYOUT.legacyConfig];

/** The nearest folder that has vralphy's files, from `cwd` up to the top of the repository. With none, `cwd` itself. */
export function findProject(cwd: string): Project {
  const start = realpathSync(cwd);
  const top = topOf(start);
  for (let folder = start; ; folder = dirname(folder)) {
    if (MARKERS.some((marker) => existsSync(join(folder, marker)))) return projectAt(folder);
    if (folder === top) return projectAt(start);
  }
}

export function isSetUp(cwd: string): boolean {
  return existsSync(join(findProject(cwd).root, LAYOUT.home));
}

/** The project in the folder that a flag names. */
export function projectFrom(cwd: string, from: string, flag = '--from'): Project {
  const folder = resolve(cwd, from);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${from} is not a folder.`, `Give ${flag} the folder of a project.`);
  }
  return projectAt(realpathSync(folder));
}

export function projectAt(root: string): Project {
  const repository = locateRepository(root);
  if (!repository) return { root, repository };
  const folder = relative(repository.top, root).replaceAll(sep, '/');
  const lockDir = join(repository.gitDir, 'vralphy');
  const stateDir = folder ? join(lockDir, 'projects', encodeURIComponent(folder)) : lockDir;
  return { root, repository: { ...repository, prefix: folder && `${folder}/`, lockDir, stateDir } };
}

export function repositoryOf({ root, repository }: Project): ProjectRepository {
  if (repository) return repository;
  throw new UserError(`${root} is not in a git repository.`, 'Run git init there, and commit your files.');
}

/** vralphy's folder for state that belongs to no project. */
export function stateHome(env: Environment): string {
  return join(userFolder(env, 'XDG_STATE_HOME', '.local/state'), 'vralphy');
}

/** vralphy's own folder for the user's secrets. */
export function configHome(env: Environment): string {
  return join(userFolder(env, 'XDG_CONFIG_HOME', '.config'), 'vralphy');
}

/** Where a project's runs are kept. Without git they go outside the project, where an agent cannot delete them. */
export function stateDirOf({ root, repository }: Project, env: Environment): string {
  if (repository) return repository.stateDir;
  return join(stateHome(env), 'folders', nameFor(root));
}

/** A readable, unique name for a project's data in a shared folder: its base name and a hash of `key`. */
export function nameFor(folder: string, key: string = folder): string {
  return `${basename(folder).slice(0, 40)}-${hash('sha1', key).slice(0, 12)}`;
}

/** A path as users and agents are shown it: from the project's root where it is inside, and otherwise absolute. */
export function shownPath(root: string, path: string): string {
  const fromRoot = relative(root, path);
  return fromRoot.split('/')[0] === '..' ? path : fromRoot || '.';
}
