// Brings the packages in the user's checkout up to date with the work that has landed. It changes no tracked file.

import { join, posix } from 'node:path';
import { quote } from 'shlex';
import type { Install } from '../../checks/detect/installs.ts';
import { newRequirements, wheelsOnly } from '../../checks/detect/python-requirements.ts';
import { bestEffort } from '../../errors.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { listed } from '../../formats/wording.ts';
import { trackedFiles } from '../../git/staging.ts';
import { readStatus } from '../../git/status.ts';
import { note, warn } from '../../kernel/events.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import type { Checkout } from '../checkout.ts';
import { detectedInstalls, hasOwnSetup, keepingLockfiles, runSetUpCommand } from './commands.ts';
import { isManagers, PIP_INSTALL, requirementsByFolder, virtualEnvsIn } from './python.ts';

const FILES_OF = {
  node: /(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/,
  python: /(?:pyproject\.toml|requirements[^/]*\.txt|Pipfile|(?:uv|poetry|pdm|Pipfile)\.lock)$/,
  php: /composer\.(?:json|lock)$/,
  ruby: /(?:Gemfile(?:\.lock)?|[^/]+\.gemspec)$/,
  elixir: /mix\.(?:exs|lock)$/,
};
const DEPENDENCY_FIELD = /ependencies|^(?:overrides|resolutions|workspaces|pnpm)$/;

/** Runs `work`, and then installs in the checkout whatever dependencies the commits that it landed have changed. */
export async function updatingDependencies<Result>(checkout: Checkout, work: () => Promise<Result>): Promise<Result> {
  const { git, setup } = checkout;
  const [head, before] = [await git.resolve('HEAD'), await readManifests(checkout)];
  const requirements = requirementsByFolder(setup.root);
  const result = await work();
  if ((await git.resolve('HEAD')) === head) return result;
  const after = await readManifests(checkout);
  const changed = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  if (changed.length === 0) return result;

  if (hasOwnSetup(setup)) advise(checkout, setup.settings.setup.join(' && '));
  else {
    const updates = [...managersUpdates(checkout, changed), ...pipUpdates(checkout, requirements)];
    for (const update of updates) await keepingLockfiles(git, () => runUpdate(checkout, update));
  }
  return result;
}

interface Update extends Pick<Install, 'folder' | 'fetch' | 'finish'> {
  toolchain: keyof typeof FILES_OF;
}

/** What each manifest and lockfile says about dependencies, by its path from the top. */
async function readManifests({ git }: Checkout): Promise<Record<string, string>> {
  const paths = (await trackedFiles(git)).filter((path) => isManifest(path) || isLockfile(path));
  const summary = (path: string) => {
    const manifest =
      path.endsWith('package.json') && bestEffort(() => JSON.parse(readIfPresent(join(git.top, path)) ?? ''));
    if (!manifest) return fingerprint(git.top, path);
    return JSON.stringify(Object.entries(manifest).filter(([field]) => DEPENDENCY_FIELD.test(field)));
  };
  return Object.fromEntries(paths.map((path) => [path, summary(path)]));
}

function managersUpdates(checkout: Checkout, changed: readonly string[]): Update[] {
  return detectedInstalls(checkout.setup).flatMap(({ toolchain, folder, update }) => {
    if (toolchain === 'other' || !update.finish) return [];
    const found = { toolchain, folder, ...update };
    return changed.some((path) => concerns(checkout, found, path)) ? found : [];
  });
}

/** pip installs only into an environment that is the project's or is active, and never into the system's Python. */
function pipUpdates(checkout: Checkout, known: Record<string, string[]>): Update[] {
  const { root } = checkout.setup;
  const managed = detectedInstalls(checkout.setup).filter(isManagers);
  return Object.entries(requirementsByFolder(root)).flatMap(([folder, lines]): Update[] => {
    const added = newRequirements(lines, known[folder] ?? []);
    if (added.length === 0 || managed.some((install) => install.folder === folder)) return [];
    const fileOf = (list: string[]) => {
      const file = checkout.run.newFile('requirements.txt');
      writeWhole(file, `${list.join('\n')}\n`);
      return quote(file);
    };
    const prefix = pythonPrefix(checkout, folder);
    if (!prefix) {
      advise(checkout, inFolder(folder, `pip install -r ${fileOf(added)}`));
      return [];
    }
    const python = quote(join(prefix, 'bin/python'));
    const isUvs = /^uv =/m.test(readIfPresent(join(prefix, 'pyvenv.cfg')) ?? '');
    const pip = isUvs ? `uv pip install --python ${python}` : `${python} ${PIP_INSTALL}`;
    const wheels = wheelsOnly(added);
    const fetch = wheels.length > 0 ? `${pip} -r ${fileOf(wheels)}` : undefined;
    return [{ toolchain: 'python', folder, fetch, finish: `${pip} -r ${fileOf(added)}` }];
  });
}

function pythonPrefix({ setup: { root, env } }: Checkout, folder: string): string | undefined {
  const [name] = virtualEnvsIn(join(root, folder));
  if (name) return join(root, folder, name);
  return env.VIRTUAL_ENV || (env.CONDA_DEFAULT_ENV === 'base' ? undefined : env.CONDA_PREFIX);
}

async function runUpdate(checkout: Checkout, update: Update): Promise<void> {
  const { git, journal, setup } = checkout;
  const { folder, fetch, finish, toolchain } = update;
  const byHand = inFolder(folder, [toolchain === 'node' && fetch, finish].filter(Boolean).join(' && '));
  const edited = (await readStatus(git)).entries
    .map(({ path }) => path)
    .filter((path) => concerns(checkout, update, path));
  if (edited.length > 0) return advise(checkout, byHand, ` You have uncommitted changes in ${listed(edited)}.`);
  if (setup.signal.aborted) return advise(checkout, byHand);

  note(
    journal,
    `The dependencies have changed, so installing them in your checkout${folder === '.' ? '' : `, in ${folder}`}.`,
  );
  const prefix = toolchain === 'python' ? pythonPrefix(checkout, folder) : undefined;
  const environment = prefix ? [prefix] : [];
  let problem = fetch
    ? await runSetUpCommand(checkout, fetch, { folder, writable: environment, withCredentials: true })
    : null;
  if (finish && (!problem || toolchain === 'python')) {
    // Only the sandbox can keep an install script from the user's files.
    const isScriptsOnly = toolchain === 'node' && fetch !== undefined;
    if (isScriptsOnly && !(await checkout.confinement()).sandbox)
      return note(journal, `No install scripts were run. If a package needs its own: ${inFolder(folder, finish)}`);
    const { readOnly, writable } = await guardTrackedFiles(checkout);
    problem = await runSetUpCommand(checkout, finish, { folder, readOnly, writable: [...writable, ...environment] });
  }
  if (problem) warn(journal, `In your checkout, ${problem.summary}\nTo try again: ${byHand}`);
}

/** Makes the tracked files read-only, by their outermost folders, and opens again what installs write in those. */
async function guardTrackedFiles({ git }: Checkout): Promise<Record<'readOnly' | 'writable', string[]>> {
  const tracked = await trackedFiles(git);
  const installed = tracked
    .filter(isManifest)
    .flatMap((path) => ['node_modules', '.venv'].map((name) => join(git.top, posix.dirname(path), name)));
  const outermost = new Set(tracked.map((path) => join(git.top, path.split('/')[0] ?? '')));
  const own = [...outermost].filter((path) => !statOf(path)?.isSymbolicLink());
  return { readOnly: own, writable: installed.filter((path) => statOf(path)) };
}

function concerns({ paths }: Checkout, { toolchain, folder }: Update, path: string): boolean {
  const fromFolder = posix.relative(posix.join('/', paths.prefix, folder), `/${path}`);
  return FILES_OF[toolchain].test(path) && (!fromFolder.startsWith('../') || isLockfile(path));
}

function advise({ journal }: Checkout, command: string, why = ''): void {
  warn(journal, `The dependencies have changed.${why} To install them in your checkout: ${command}`);
}

function inFolder(folder: string, command: string): string {
  return folder === '.' ? command : `cd ${quote(folder)} && ${command}`;
}
