// Invariant: when a worktree's checks start, its installed packages are what set-up would give a fresh
// clone of the same files. Set-up runs again if the manifests have changed, or if anything has changed those packages.

import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { affectsDetection, pythonFolders } from '../../checks/detect/index.ts';
import { type Install, knownInstall } from '../../checks/detect/installs.ts';
import { repositoryOf } from '../../config/project.ts';
import { EXIT, UserError } from '../../errors.ts';
import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import { codeDigest } from '../../git/code-digest.ts';
import type { Git } from '../../git/git.ts';
import { provideHooks } from '../../git/hooks.ts';
import { trackedFiles } from '../../git/staging.ts';
import { isUntracked, readStatus } from '../../git/status.ts';
import { checkOutSubmodules } from '../../git/submodules.ts';
import { note, warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import type { Checkout } from '../checkout.ts';
import { worktreesHome } from '../create-worktree.ts';
import { detectedInstalls, type GitWorkspace, hasOwnSetup, keepingLockfiles, runSetUpCommand } from './commands.ts';
import { copyFiles, restoreCopies } from './copy.ts';
import { replaceFolder } from './environment.ts';
import { changedPackages, dependencyFolders, packageDigests } from './installed.ts';
import { linkGlobals, linkNeighbours, linkPackages } from './links.ts';
import { isManagers, PythonSetUp, requirementsByFolder, usersPythonStamp } from './python.ts';
import { builtPaths, privateFolder, readRecord, updateRecord } from './record.ts';

/** Files that decide what is installed, or may name a folder outside the repository, besides the usual manifests. */
const ALSO_DECIDES =
  /(?:^|\/)(?:setup\.(?:py|cfg)|[\w.]+-requirements\.txt|requirements\/[^/]+\.txt|pnpm-workspace\.yaml|\.npmrc|\.yarnrc(?:\.yml)?|go\.work|settings\.gradle(?:\.kts)?|patches\/[^/]+\.patch|schema\.prisma)$/;

const GIT_IS_READ_ONLY =
  /could not (?:lock|write) config file|^(?=.*\.git\/(?:config|hooks)).*(?:read-only|EROFS|busy|not permitted)/im;

const MOST_LISTED_FILES = 200;

/**
 * Gives a worktree what git does not: ignored files, submodules and dependencies. Call it once in each run.
 * A loop that is resumed has a plan of its own, and may hold unfinished work that does not install.
 */
export async function prepareWorktree(
  main: Checkout,
  worktree: GitWorkspace,
  { isResumed = false } = {},
): Promise<void> {
  const { git, setup } = worktree;
  const checkout = readRecord(main.git).checkout ?? main.git.top;
  const leadsBack = setup.settings.checks.find(({ run }) => replaceFolder(run, checkout, '') !== run);
  if (leadsBack) {
    throw new UserError(
      `The check "${leadsBack.name}" names ${checkout}, so it would test your checkout and not a task's work.`,
      `Give the path from the project's folder, in ${LAYOUT.config}.`,
    );
  }
  updateRecord(git, { checkout, requirements: requirementsByFolder(main.setup.root) });
  await copyFiles(main, git, isResumed ? main.paths.own : []);
  await provideHooks(main.git, git.top);
  const problem = await installDependencies(worktree, isResumed ? null : 'HEAD');
  if (!problem || isResumed || setup.signal.aborted) return;
  const fix = paragraphs(problem.detail.split('\n').at(-1), `Fix that, or change "setup" in ${LAYOUT.config}.`);
  throw new UserError(`In the worktree ${git.top}, ${problem.summary}`, fix, EXIT.failed);
}

/**
 * Does nothing in the user's checkout. `tree` is the tree or commit that the files hold, or `null` while they hold unstaged
 * work. `onUndone` is told, in words for an agent, of changes that this has undone.
 */
export async function installDependencies(
  worktree: GitWorkspace,
  tree: string | null,
  onUndone: (sentence: string) => void = () => {},
): Promise<Failure | null> {
  const { git, setup } = worktree;
  const { checkout, packages, dependencies, inputs: lastInputs } = readRecord(git);
  if (checkout === null) return null;
  await checkOutSubmodules(git, setup.signal);
  const tracked = await trackedFiles(git);
  restoreCopies(git, checkout);

  const manifests = [...tracked, ...Object.keys(readRecord(git).copied)].filter(
    (path) => isManifest(path) || isLockfile(path) || ALSO_DECIDES.test(path),
  );
  const inputs = digestOfInputs(worktree, checkout, [
    ...manifests,
    ...(hasOwnSetup(setup) ? tracked.filter(affectsDetection) : []),
  ]);
  // The worktrees of loops share a folder with those of other projects, so these links are looked at every time.
  const outOfReach = linkNeighbours(git, checkout, manifests, worktreesHome(setup.env));
  const changed = changedPackages(packages, installedPackages(git, dependencies));
  if (inputs === lastInputs && changed.length === 0 && !hasLostFiles(git))
    return tree === null ? null : rebuildIfStale(worktree, tree, tracked);

  for (const sentence of outOfReach) warn(worktree.journal, sentence);
  updateRecord(git, { inputs: null, manifests });
  const problem = await setUpAfresh(worktree, checkout, { tracked, manifests });
  if (problem) return problem;
  const now = installedPackages(git, readRecord(git).dependencies);
  updateRecord(git, { inputs, packages: now, code: await codeBuiltFrom(worktree, tree) });
  // Where the manifests have changed too, a package that is still there may have been installed with good reason.
  const undone = changed.filter((path) => inputs === lastInputs || !(path in now || path in packages));
  const names = undone
    .map((path) => path.replace(/^.*\/(?=site-packages\/)/, ''))
    .filter((path) => !path.startsWith('/'));
  if (names.length > 0 && lastInputs !== null) {
    onUndone(
      `Before the checks, the installed dependencies were made to match the manifests again, which undid changes to ${listed(names, 10)}. ` +
        'Name each package that the work needs in a manifest, and in its lockfile. Edits to installed files are never kept.',
    );
  }
  return null;
}

/** As after a `git clean`. A single file may be one that the project's tools replace, so a whole folder has to be gone. */
function hasLostFiles(git: Git): boolean {
  const built = builtPaths(git);
  const isGone = (path: string) => !statOf(join(git.top, path.includes('/') ? posix.dirname(path) : path));
  return readRecord(git).created.some((path) => !built.includes(path) && isGone(path));
}

async function codeBuiltFrom({ git, setup }: GitWorkspace, tree: string | null): Promise<string | null> {
  return tree !== null && builtPaths(git).length > 0 ? codeDigest(git, tree, repositoryOf(setup).prefix) : null;
}

/** Where set-up builds the project, its output for other code must not stand in for this code's. Packages are kept. */
async function rebuildIfStale(worktree: GitWorkspace, tree: string, tracked: string[]): Promise<Failure | null> {
  const { git, setup } = worktree;
  const { code: lastCode, inputs, dependencies } = readRecord(git);
  const [built, code] = [builtPaths(git), await codeBuiltFrom(worktree, tree)];
  if (code === null || (code === lastCode && built.every((path) => statOf(join(git.top, path))))) return null;

  // If this fails or is cut off, the next set-up starts from nothing.
  updateRecord(git, { inputs: null });
  for (const path of built) rmSync(join(git.top, path), { recursive: true, force: true });
  const steps = hasOwnSetup(setup)
    ? setup.settings.setup.map((line) => knownInstall(line) ?? line)
    : detectedInstalls(setup);
  const problem = await recordingCreated(
    git,
    { tracked, untracked: await untrackedPaths(git), installed: dependencies },
    async () => {
      for (const step of steps) {
        if (typeof step !== 'string' && step.toolchain !== 'node') continue;
        const failed = await (typeof step === 'string'
          ? runOwnCommand(worktree, step)
          : runInstall(worktree, { ...step, fetch: undefined }));
        if (failed) return failed;
      }
      return null;
    },
  );
  if (!problem) updateRecord(git, { inputs, code, packages: installedPackages(git, readRecord(git).dependencies) });
  return problem;
}

function digestOfInputs(worktree: GitWorkspace, checkout: string, files: readonly string[]): string {
  const { git, setup } = worktree;
  const usersPython = usersPythonStamp(worktree, join(checkout, repositoryOf(setup).prefix));
  const contents = files.map((path) => [path, fingerprint(git.top, path)]);
  return hash('sha1', JSON.stringify([setup.settings.setup, contents, usersPython]));
}

function installedPackages(git: Git, dependencies: readonly string[]): Record<string, string> {
  return packageDigests(git.top, [...dependencies, privateFolder(git, 'python')]);
}

/** Installs from nothing, since no package manager notices an edited file, and records what that has created. */
async function setUpAfresh(
  worktree: GitWorkspace,
  checkout: string,
  { tracked, manifests }: Record<'tracked' | 'manifests', string[]>,
): Promise<Failure | null> {
  const { git, setup } = worktree;
  // This is read first, since an environment that an agent has made shows in what is detected.
  const installs = detectedInstalls(setup);
  const untracked = await untrackedPaths(git);
  const installed = installedFolders(git, untracked, tracked);
  for (const folder of installed) rmSync(join(git.top, folder), { recursive: true, force: true });
  return recordingCreated(git, { tracked, untracked, installed }, async () => {
    updateRecord(git, { searchPaths: linkGlobals(git, checkout, setup.env), usersPackages: [] });
    const problem = await runInstalls(worktree, new PythonSetUp(worktree, checkout), installs);
    linkPackages(git, checkout, manifests);
    return problem;
  });
}

/** Runs set-up commands, and records the files and folders that they have made. The lists are from before they run. */
async function recordingCreated(
  git: Git,
  { tracked, untracked, installed }: Record<'tracked' | 'untracked' | 'installed', string[]>,
  run: () => Promise<Failure | null>,
): Promise<Failure | null> {
  const { created } = readRecord(git);
  const before = changeTimes(git, untracked, installed);
  const problem = await keepingLockfiles(git, run);
  const untrackedNow = await untrackedPaths(git);
  const dependencies = installedFolders(git, untrackedNow, tracked);
  const after = changeTimes(git, untrackedNow, dependencies);
  const made = [...after.keys()].filter((path) => created.includes(path) || after.get(path) !== before.get(path));
  updateRecord(git, { dependencies, created: made });
  return problem;
}

function installedFolders(git: Git, untracked: string[], tracked: readonly string[]): string[] {
  const kept = [...tracked, ...Object.keys(readRecord(git).copied)];
  return dependencyFolders(git.top, untracked).filter((folder) => !kept.some((path) => isWithin(path, [folder])));
}

async function runInstalls(worktree: GitWorkspace, python: PythonSetUp, installs: Install[]): Promise<Failure | null> {
  const { setup, journal } = worktree;
  const configured = setup.settings.setup;
  const isOwn = hasOwnSetup(setup);
  const steps: (() => Promise<Failure | null>)[] = [() => python.activate()];
  for (const command of isOwn ? configured : []) steps.push(() => runOwnCommand(worktree, command));
  for (const install of isOwn ? [] : installs) {
    steps.push(async () => {
      const problem = await runInstall(worktree, install);
      if (!problem || (isManagers(install) && (await python.standInFor(install)))) return null;
      // The checks of Go and Rust fetch what they need by themselves, which may be less than everything.
      const isNeeded = install.toolchain !== 'other' && (configured.length === 0 || isConfigured(install, configured));
      if (isNeeded) return problem;
      warn(journal, `Going on, although ${problem.summary}`);
      return null;
    });
  }
  steps.push(() => python.mirror());
  for (const folder of isOwn ? [] : pythonFolders(setup.root)) {
    const own = installs.filter((install) => install.folder === folder && install.toolchain === 'python');
    const written = [
      ...own,
      ...configured.flatMap((line) => knownInstall(line) ?? []).filter((one) => one.folder === folder),
    ];
    const named = written.flatMap(({ command }) => /^python3 -m venv (.+)/.exec(command)?.[1] ?? [])[0];
    if (!own.some(isManagers)) steps.push(() => python.installWithPip(folder, named));
  }

  for (const step of steps) {
    const problem = await step();
    if (problem) return problem;
  }
  return null;
}

function isConfigured({ folder, toolchain }: Install, configured: readonly string[]): boolean {
  return configured.map(knownInstall).some((other) => other?.folder === folder && other.toolchain === toolchain);
}

function runOwnCommand(worktree: GitWorkspace, command: string): Promise<Failure | null> {
  const install = knownInstall(command);
  if (install?.fetch) return runInstall(worktree, install);
  note(worktree.journal, `Setting up ${basename(worktree.git.top)}: ${command}`);
  return runSetUpCommand(worktree, command);
}

/** Only the download has the user's credentials. Install scripts run without them. */
async function runInstall(worktree: GitWorkspace, install: Install): Promise<Failure | null> {
  const { command, folder, fetch, finish, toolchain } = install;
  if (!fetch && !finish) return null;
  note(worktree.journal, `Setting up ${posix.join(basename(worktree.git.top), folder)}: ${command}`);
  const unfetched = fetch
    ? await runSetUpCommand(worktree, fetch, { folder, name: command, withCredentials: true })
    : null;
  // A Python package that comes only as source cannot be fetched without running its code.
  if (!finish || (unfetched && toolchain !== 'python')) return unfetched;
  const problem = await runSetUpCommand(worktree, finish, { folder });
  // A `prepare` script often installs git hooks, which the sandbox refuses. The checkout has them already.
  if (!problem || !GIT_IS_READ_ONLY.test(problem.detail)) return problem;
  warn(worktree.journal, `Going on, although a script of ${command} could not change git's settings or hooks.`);
  return null;
}

async function untrackedPaths(git: Git): Promise<string[]> {
  const { entries, ignored } = await readStatus(git, { withIgnored: true });
  return [...entries.filter(isUntracked).map(({ path }) => path), ...ignored].map((path) => path.replace(/\/$/, ''));
}

/** When each untracked file was last written. A folder of very many counts as one file, with the latest of their times. */
function changeTimes(git: Git, untracked: readonly string[], leftOut: readonly string[]): Map<string, number> {
  const timeOf = (path: string) => statOf(join(git.top, path))?.ctimeMs ?? 0;
  const paths = untracked.filter((path) => !isWithin(path, leftOut));
  return new Map(
    paths.flatMap((path): [string, number][] => {
      const isFolder = statOf(join(git.top, path))?.isDirectory();
      const inside = isFolder
        ? globSync('**', { cwd: join(git.top, path), dot: true, followSymbolicLinks: false })
        : [];
      const files = inside.map((name) => `${path}/${name}`);
      if (files.length > 0 && files.length <= MOST_LISTED_FILES) return files.map((file) => [file, timeOf(file)]);
      return [[path, files.reduce((latest, file) => Math.max(latest, timeOf(file)), timeOf(path))]];
    }),
  );
}
