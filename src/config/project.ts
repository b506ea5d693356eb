import { hash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { isManifest } from '../formats/manifests.ts';
import { type Environment, userFolder } from '../system/command.ts';
import { namesInFolder } from '../system/files.ts';
import { locateRepository, type Repository, topOf } from '../system/repository.ts';
import { type PlanChoice, type PlanSource, planSourceAt } from './plan-source.ts';
import type { CwdAndEnv } from './session.ts';

export interface Project {
  root: string;
  repository: ProjectRepository | null;
  planSource: PlanSource;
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
const TOOL_FOLDERS = ['.specify', '.kiro', 'openspec'];

/** The nearest folder that has vralphy's files, from `cwd` up to the top of the repository. With none, `cwd` itself. */
export function findProject(cwd: string, choice?: PlanChoice): Project {
  const start = realpathSync(cwd);
  const top = topOf(start);
  for (let folder = start; ; folder = dirname(folder)) {
    if (MARKERS.some((marker) => existsSync(join(folder, marker)))) return projectAt(folder, choice);
    if (folder === top) return projectAt(choice?.plan ? codeRootFrom(start, top) : start, choice);
  }
}

/** The project that a command works in, with the plan that `--plan`, `VRALPHY_PLAN` or the config names. */
export function projectOf({ cwd, env, flags }: CwdAndEnv): Project {
  const plan = typeof flags?.plan === 'string' ? flags.plan : env.VRALPHY_PLAN?.trim();
  return findProject(cwd, { cwd, plan, config: flags?.config });
}

/** The same command, pointed at another project or another plan. */
export function movedTo<Where extends CwdAndEnv>(where: Where, { root, planSource }: Project): Where {
  const config = where.flags?.config && resolve(where.cwd, where.flags.config);
  return { ...where, cwd: root, flags: { ...where.flags, config, plan: planSource.name } };
}

/** For a project that was never set up: the nearest folder that looks like the top of its code. */
function codeRootFrom(start: string, top: string): string {
  const isRoot = (name: string) => isManifest(name) || TOOL_FOLDERS.includes(name);
  return start === top || namesInFolder(start).some(isRoot) ? start : codeRootFrom(dirname(start), top);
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

export function projectAt(root: string, choice?: PlanChoice): Project {
  const repository = locateRepository(root);
  const planSource = planSourceAt(root, choice);
  if (!repository) return { root, repository, planSource };
  const folder = relative(repository.top, root).replaceAll(sep, '/');
  const lockDir = join(repository.gitDir, 'vralphy');
  const stateDir = folder ? join(lockDir, 'projects', encodeURIComponent(folder)) : lockDir;
  return { root, planSource, repository: { ...repository, prefix: folder && `${folder}/`, lockDir, stateDir } };
}

export function repositoryOf({ root, repository }: Pick<Project, 'root' | 'repository'>): ProjectRepository {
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
