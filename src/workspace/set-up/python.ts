// Gives a worktree a Python environment of its own for each one that the user has.

import { basename, join, relative, resolve } from 'node:path';
import { quote } from 'shlex';
import { Folder } from '../../checks/detect/folder.ts';
import { pythonFolders } from '../../checks/detect/index.ts';
import type { Install } from '../../checks/detect/installs.ts';
import { newRequirements, pythonRequirements, wheelsOnly } from '../../checks/detect/python-requirements.ts';
import { repositoryOf } from '../../config/project.ts';
import { note } from '../../kernel/events.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { capture } from '../../system/capture.ts';
import { homeOf } from '../../system/command.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import { namesInFolder, writeWhole } from '../../system/files.ts';
import { contains, realPath } from '../../system/sandbox/rules.ts';
import { findProgram } from '../../system/which.ts';
import { detectedInstalls, type GitWorkspace, runSetUpCommand } from './commands.ts';
import { isVirtualEnv } from './installed.ts';
import { privateFolder, readRecord, updateRecord } from './record.ts';
import {
  createVirtualEnv,
  describePython,
  importRoot,
  installedProjects,
  type PythonEnvironment,
} from './virtual-env.ts';

/** `-I` keeps a folder named `pip` in the project from being run. With no index in reach, retries take many seconds. */
export const PIP_INSTALL = '-I -m pip install --disable-pip-version-check --retries 1';

const LOCKFILES = ['uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock'];

export function requirementsByFolder(root: string): Record<string, string[]> {
  return Object.fromEntries(
    pythonFolders(root).map((path) => [path, pythonRequirements(new Folder(join(root, path)))]),
  );
}

/** The names of the virtual environments that are directly in a folder. */
export function virtualEnvsIn(folder: string): string[] {
  return namesInFolder(folder).filter((name) => isVirtualEnv(join(folder, name)));
}

/** Changes when the user switches to another environment, or installs something in one. */
export function usersPythonStamp({ setup }: GitWorkspace, usersRoot: string): unknown {
  const inProject = ['.', ...pythonFolders(usersRoot)].flatMap((path) =>
    virtualEnvsIn(join(usersRoot, path)).map((name) => join(usersRoot, path, name)),
  );
  const { VIRTUAL_ENV, CONDA_PREFIX, PYENV_VERSION } = setup.env;
  const python = findProgram('python3', setup.env);
  const sites = [...inProject, VIRTUAL_ENV ?? CONDA_PREFIX ?? []].flat().map((prefix) => {
    const lib = join(prefix, 'lib');
    return [prefix, namesInFolder(lib).map((name) => statOf(join(lib, name, 'site-packages'))?.mtimeMs)];
  });
  return [python && realPath(python), PYENV_VERSION, sites];
}

export class PythonSetUp {
  readonly #worktree: GitWorkspace;
  readonly #tops: { checkout: string; top: string };
  /** The project's folder in the user's checkout. */
  readonly #usersRoot: string;
  /** What `python3` is for the user. */
  #usual: PythonEnvironment | null = null;
  /** The worktree's folders that the user has installed as packages. */
  readonly #projects = new Set<string>();

  constructor(worktree: GitWorkspace, checkout: string) {
    this.#worktree = worktree;
    this.#tops = { checkout, top: worktree.git.top };
    this.#usersRoot = join(checkout, repositoryOf(worktree.setup).prefix);
  }

  /**
   * Makes the environment that `python` and `pip` will mean. Every worktree gets one, since an agent may start a Python
   * project in any. Call it before any other set-up, so that none installs into the user's.
   */
  async activate(): Promise<Failure | null> {
    const { git, setup } = this.#worktree;
    const { checkout, top } = this.#tops;
    const python = findProgram('python3', setup.env) ?? findProgram('python', setup.env);
    this.#usual = python ? await describePython(python, this.#usersRoot, setup.env) : null;
    const prefix = this.#usual && realPath(this.#usual.prefix);
    const isInProject = prefix !== null && contains(checkout, prefix) && isVirtualEnv(prefix);
    const folder = isInProject ? join(top, relative(checkout, prefix)) : privateFolder(git, 'python');
    const problem = this.#usual && (await this.#create(folder, this.#usual));
    const isActive = this.#usual !== null && !problem;
    // A package manager would install into an active environment, and not into the project's own.
    const hasManager = detectedInstalls(setup).some(isManagers);
    const { searchPaths } = readRecord(git);
    const onPath = [...(isActive ? [join(folder, 'bin')] : []), ...(searchPaths.PATH ?? [])];
    updateRecord(git, {
      searchPaths: { ...searchPaths, PATH: onPath, PYTHONPATH: await this.#rootsForNamedEnvironments() },
      variables: {
        VIRTUAL_ENV: isActive && !hasManager ? folder : null,
        ...(hasManager && { CONDA_PREFIX: null }),
        ...(!isActive && { PIP_REQUIRE_VIRTUALENV: 'true' }),
      },
    });
    return pythonFolders(setup.root).length > 0 ? problem : null;
  }

  /** Makes each environment that the user has in the project's folders, unless set-up has made it already. */
  async mirror(): Promise<Failure | null> {
    const { root, env } = this.#worktree.setup;
    for (const path of new Set(['.', ...pythonFolders(root)])) {
      for (const name of virtualEnvsIn(join(this.#usersRoot, path))) {
        if (isVirtualEnv(join(root, path, name))) continue;
        const theirs = await describePython(join(this.#usersRoot, path, name, 'bin/python'), this.#usersRoot, env);
        const problem = theirs && (await this.#create(join(root, path, name), theirs));
        if (problem) return problem;
      }
    }
    return null;
  }

  /** Where a package manager could not install what the user already has, their environment stands in. */
  async standInFor({ command, folder }: Install): Promise<boolean> {
    const { git, setup, journal } = this.#worktree;
    const [usersFolder, ownFolder] = [join(this.#usersRoot, folder), join(setup.root, folder)];
    const added = newRequirements(
      pythonRequirements(new Folder(ownFolder)),
      readRecord(git).requirements[folder] ?? [],
    );
    const differs = (name: string) => fingerprint(usersFolder, name) !== fingerprint(ownFolder, name);
    const isLocked = (name: string) => statOf(join(ownFolder, name)) !== undefined;
    if (added.length > 0 || LOCKFILES.filter(isLocked).some(differs)) return false;
    const theirs = await describePython(await this.#managedPython(command, usersFolder), usersFolder, setup.env);
    if (!theirs || (await this.#create(join(ownFolder, '.venv'), theirs))) return false;
    updateRecord(git, { variables: { ...readRecord(git).variables, UV_NO_SYNC: '1' } });
    note(journal, `${command} failed, so the worktree uses the packages in ${theirs.prefix}`);
    return true;
  }

  /** Installs what the manifests name and the user's environment lacks, and the project itself if the user has. */
  async installWithPip(folder: string, venvName: string | undefined): Promise<Failure | null> {
    const worktree = this.#worktree;
    const { git, setup, journal } = worktree;
    const project = join(setup.root, folder);
    const venv = venvName ? join(project, venvName) : readRecord(git).searchPaths.PATH?.[0]?.replace(/\/bin$/, '');
    if (!venv || !this.#usual) return null;
    const manifests = new Folder(project);
    const isPackage =
      manifests.has('setup.py') || /^\[(?:project|build-system)\]/m.test(manifests.read('pyproject.toml'));
    if (venvName && isPackage) this.#projects.add(project);
    const problem = isVirtualEnv(venv) || !venvName ? null : await this.#create(venv, this.#usual);
    if (problem || !isVirtualEnv(venv)) return problem;

    const pip = `${quote(join(venv, 'bin/python'))} ${PIP_INSTALL}`;
    const install = (lines: readonly string[], { withCredentials = false } = {}) => {
      const list = privateFolder(git, 'requirements.txt');
      writeWhole(list, lines.join('\n'));
      return runSetUpCommand(worktree, `${pip} -r ${quote(list)}`, { folder, name: 'pip install', withCredentials });
    };
    const wanted = pythonRequirements(manifests);
    const added = newRequirements(wanted, readRecord(git).requirements[folder] ?? []);
    const wheels = wheelsOnly(added);
    if (wanted.length > 0) note(journal, `Setting up ${join(basename(git.top), folder)}: pip install`);
    // Whatever this cannot install is tried again below.
    if (wheels.length > 0) await install(wheels, { withCredentials: true });
    if (wanted.length > 0 && (await install(wanted))) {
      // The user works without whatever is missing of their own requirements. A task's new ones have to install.
      const failed = added.length > 0 ? await install(added) : null;
      if (failed) return failed;
    }
    // The source is importable already. This adds what a build makes, such as new programs, where it can run.
    const editable = `${pip} --no-deps -e .`;
    if (this.#projects.has(project))
      await runSetUpCommand(worktree, `${editable} --no-build-isolation || PIP_RETRIES=0 ${editable}`, { folder });
    return null;
  }

  async #create(folder: string, base: PythonEnvironment): Promise<Failure | null> {
    for (const project of installedProjects(base, this.#tops)) this.#projects.add(project);
    this.#addUsersPackages(base);
    const options = { ...this.#tops, projects: [...this.#projects], env: this.#worktree.setup.env };
    const problem = await createVirtualEnv(folder, base, options);
    return problem === null ? null : failure(`${base.executable} could not make a virtual environment`, problem);
  }

  #addUsersPackages({ packages }: PythonEnvironment): void {
    const { git } = this.#worktree;
    const known = readRecord(git).usersPackages;
    const more = packages.filter(({ name }) => !known.some((other) => other.name === name));
    updateRecord(git, { usersPackages: [...known, ...more] });
  }

  async #managedPython(command: string, cwd: string): Promise<string> {
    const { env } = this.#worktree.setup;
    const [file = ''] = command.split(' ');
    const args = { poetry: ['env', 'info', '--executable'], pipenv: ['--py'] }[file];
    if (args) return (await capture({ file, args, cwd, env })).stdout.trim();
    return join(resolve(cwd, env.UV_PROJECT_ENVIRONMENT ?? '.venv'), 'bin/python');
  }

  /** A check may name an environment by its path. Only PYTHONPATH can then outrank an editable install in it. */
  async #rootsForNamedEnvironments(): Promise<string[]> {
    const { settings, env } = this.#worktree.setup;
    const named = settings.checks.flatMap(
      ({ run }) => run.match(/(?<![^\s"'=])(?:~|\$HOME|\.\.)?\/[^\s"':]*\/bin(?=\/)/g) ?? [],
    );
    const roots: string[] = [];
    for (const bin of new Set(named)) {
      const python = resolve(this.#usersRoot, bin.replace(/^(?:~|\$HOME)/, homeOf(env)), 'python');
      const theirs = await describePython(python, this.#usersRoot, env);
      if (!theirs) continue;
      this.#addUsersPackages(theirs);
      roots.push(...installedProjects(theirs, this.#tops).map(importRoot));
    }
    return roots;
  }
}

/** Whether uv, Poetry or the like does this install, and not pip. */
export function isManagers({ toolchain, finish }: Install): boolean {
  return toolchain === 'python' && finish !== undefined;
}
