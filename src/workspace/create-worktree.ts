// Every worktree is made here: a worker's, a loop's, and the scratch one of a merge.

import { hash } from 'node:crypto';
import { mkdirSync, readlinkSync, realpathSync, rmSync } from 'node:fs';
import { basename, isAbsolute, join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { affectsDetection, detectSetup } from '../checks/detect/index.ts';
import { runCheck } from '../checks/run-check.ts';
import { stateHome } from '../config/project.ts';
import { checkFromCommand } from '../config/schema.ts';
import type { Setup } from '../config/setup.ts';
import { bestEffort, EXIT, UserError } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { isLockfile, isManifest } from '../formats/manifests.ts';
import type { Git } from '../git/git.ts';
import { provideHooks } from '../git/hooks.ts';
import { trackedFiles } from '../git/staging.ts';
import { isUntracked, readStatus } from '../git/status.ts';
import { checkOutSubmodules } from '../git/submodules.ts';
import { addWorktree, isWorktree, type WorktreeStart } from '../git/worktrees.ts';
import { note } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Command, Environment } from '../system/command.ts';
import { duplicate, fingerprint } from '../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';
import type { Checkout } from './checkout.ts';
import { readRecord, updateRecord } from './set-up/record.ts';
import { smallIgnoredFiles } from './user-files.ts';
import type { Workspace } from './workspace.ts';

type GitWorkspace = Workspace & { git: Git };

/** A place outside the repository, where no test runner or linter of the user's would walk into a worktree. */
export function worktreesHome(env: Environment): string {
  const parent = join(stateHome(env), 'worktrees');
  mkdirSync(parent, { recursive: true });
  return realpathSync(parent);
}

/** Returns the worktree's top folder. One that exists under this name is reused. A new detached one has no files yet. */
export async function createWorktree(main: Checkout, name: string, start: WorktreeStart): Promise<string> {
  refuseSharedPlan(main);
  const top = join(worktreesHome(main.setup.env), name);
  if (isWorktree(top)) return top;
  rmSync(top, { recursive: true, force: true });
  await addWorktree(main.git, top, start);
  return top;
}

/**
 * Gives a worktree what git does not: ignored files, submodules and dependencies. A manifest can run code as it
 * installs, so only a worktree that holds no agent's work may be set up outside the sandbox.
 */
export async function prepareWorktree(
  main: Checkout,
  worktree: GitWorkspace,
  options: { isConfined: boolean },
): Promise<void> {
  await copyIgnoredFiles(main, worktree.git);
  await provideHooks(main.git, worktree.git.top);
  const problem = await installDependencies(worktree, options);
  if (!problem || worktree.setup.signal.aborted) return;
  const fix = `Fix that, or change "setup" in ${LAYOUT.config}.`;
  throw new UserError(`In the worktree ${worktree.git.top}, ${problem.summary}`, fix, EXIT.failed);
}

export function setupCommands({ settings, root }: Setup): string[] {
  return settings.setup.length > 0 ? settings.setup : detectSetup(root);
}

/** Runs the set-up commands, unless they last ran here for the same manifests and lockfiles. */
export async function installDependencies(worktree: GitWorkspace, { isConfined = true } = {}): Promise<Failure | null> {
  const { git, setup } = worktree;
  const { root: cwd, redact, signal } = setup;
  const commands = setupCommands(setup);
  await checkOutSubmodules(git, signal);
  if (commands.length === 0) return null;
  // The name is stored: with another, existing worktrees would install everything again.
  const stampFile = join(git.gitDir, 'vralphy', 'furnished');
  const stamp = await digestOfManifests(git, commands);
  if (stamp === readIfPresent(stampFile)) return null;

  writeWhole(stampFile, '');
  const before = await untrackedPaths(git);
  const sandbox = isConfined ? (await worktree.confinement()).sandbox : null;
  const wrap = (command: Command) => sandbox?.wrap(command, {}) ?? command;
  const env = isConfined ? worktree.env('build') : setup.env;
  const options = { cwd, env, logFile: `${stampFile}.log`, redact, signal, wrap, readTests: false };
  for (const command of commands) {
    note(worktree.journal, `Setting up ${basename(git.top)}: ${command}`);
    const { passed, summary, excerpt } = await runCheck(checkFromCommand(command), options);
    if (!passed) return failure(`the set-up command ${command} failed: ${summary}`, `$ ${command}\n${excerpt}`);
  }
  const made = (await untrackedPaths(git)).filter((path) => !before.includes(path) || path.endsWith('node_modules'));
  const manifests = (await trackedFiles(git)).filter(isManifest);
  updateRecord(git, { created: [...new Set([...readRecord(git).created, ...made])], manifests });
  writeWhole(stampFile, stamp);
  return null;
}

/** A plan that a worktree shared with the checkout would put ticks there without their work. */
function refuseSharedPlan({ setup, paths }: Checkout): void {
  const link = bestEffort(() => readlinkSync(join(setup.root, LAYOUT.plan)));
  if (!link || !(isAbsolute(link) || paths.plan === paths.prefix + LAYOUT.plan)) return;
  const fix = 'Put the plan in its place, or make it a relative link within the repository.';
  throw new UserError(`${LAYOUT.plan} is a link to ${link}, so a worktree would have no plan of its own.`, fix);
}

/** Backups the ignored files that `copy` names or, where it names none, the small ones. */
async function copyIgnoredFiles(main: Checkout, git: Git): Promise<void> {
  const { top } = git;
  const { setup, paths } = main;
  const { copy } = setup.settings;
  const { ignored } = await main.readStatus();
  const ignoredPaths = ignored.map((path) => path.replace(/\/$/, ''));
  const named = copy.length > 0 ? globSync(copy, { cwd: setup.root, dot: true }) : [];
  const wanted = [
    ...smallIgnoredFiles(paths.top, ignored).filter((path) => copy.length === 0 || isWithin(path, paths.own)),
    ...named.map((path) => posix.join(paths.prefix, path)).filter((path) => isWithin(path, ignoredPaths)),
  ];
  // No hard links: what a worker writes must never reach the user's own file.
  for (const path of wanted) duplicate(join(paths.top, path), join(top, path), { mayLink: false });
  updateRecord(git, { copied: Object.fromEntries(wanted.map((path) => [path, fingerprint(top, path)])) });
}

async function digestOfManifests(git: Git, commands: readonly string[]): Promise<string> {
  const files = (await trackedFiles(git)).filter(
    (path) => affectsDetection(path) || isManifest(path) || isLockfile(path),
  );
  return hash('sha1', JSON.stringify([commands, files.map((path) => [path, fingerprint(git.top, path)])]));
}

async function untrackedPaths(git: Git): Promise<string[]> {
  const { entries, ignored } = await readStatus(git, { withIgnored: true });
  return [...entries.filter(isUntracked).map(({ path }) => path), ...ignored].map((path) => path.replace(/\/$/, ''));
}
