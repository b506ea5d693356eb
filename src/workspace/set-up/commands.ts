// Which commands install a project's dependencies, and how one is run.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { detectSetup } from '../../checks/detect/index.ts';
import { type Install, knownInstall } from '../../checks/detect/installs.ts';
import { setupForMachine } from '../../checks/detect/this-machine.ts';
import { runCheck } from '../../checks/run-check.ts';
import { stateDirOf } from '../../config/project.ts';
import { checkFromCommand } from '../../config/schema.ts';
import type { Setup } from '../../config/setup.ts';
import { isLockfile } from '../../formats/manifests.ts';
import { isInstalled } from '../../git/file-kinds.ts';
import type { Git } from '../../git/git.ts';
import { trackedFiles } from '../../git/staging.ts';
import { isUntracked, readStatus } from '../../git/status.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import type { Command } from '../../system/command.ts';
import { readToSearch } from '../../system/file-contents.ts';
import type { Limits } from '../../system/sandbox/sandbox.ts';
import type { Workspace } from '../workspace.ts';

export type GitWorkspace = Workspace & { git: Git };

export function setupCommands({ settings, root }: Setup): string[] {
  return settings.setup.length > 0 ? settings.setup : detectSetup(root);
}

/** Whether `setup` holds a command of the user's own, and not only what `init` wrote there. */
export function hasOwnSetup({ settings }: Setup): boolean {
  return settings.setup.some((command) => !knownInstall(command));
}

/** Detected afresh, since a task may have added a lockfile or a whole subproject to what `init` saw. */
export function detectedInstalls({ root, env }: Setup): Install[] {
  return setupForMachine(root, env).flatMap((command) => knownInstall(command) ?? []);
}

/** Runs a command in the sandbox, from a folder of the project, and keeps its log with the run. */
export async function runSetUpCommand(
  workspace: Workspace,
  run: string,
  { folder = '.', name = run, ...limits }: Limits & { folder?: string; name?: string } = {},
): Promise<Failure | null> {
  const { root, redact, signal, env } = workspace.setup;
  const { sandbox } = await workspace.confinement();
  // A loop's worktree is set up before its run has a folder.
  const hasFolder = existsSync(workspace.run.folder.path);
  const logFile = hasFolder ? workspace.logFile('setup') : join(stateDirOf(workspace.setup, env), 'setup.log');
  const { passed, summary, excerpt } = await runCheck(checkFromCommand(run), {
    cwd: join(root, folder),
    env: workspace.env('build'),
    wrap: (command: Command) => sandbox?.wrap(command, limits) ?? command,
    logFile,
    redact,
    signal,
    readTests: false,
  });
  return passed
    ? null
    : failure(`the set-up command ${name} failed: ${summary}`, `$ ${run}\n${excerpt}\nLog: ${logFile}`);
}

/** Afterwards each lockfile is as it was, and any that `install` made is gone. */
export async function keepingLockfiles<Result>(git: Git, install: () => Promise<Result>): Promise<Result> {
  const lockfiles = async () => {
    const untracked = (await readStatus(git)).entries.filter(isUntracked).map(({ path }) => path);
    const paths = [...(await trackedFiles(git)), ...untracked];
    return paths.filter((path) => isLockfile(path) && !isInstalled(git.top, path)).map((path) => join(git.top, path));
  };
  const read = (file: string) => readToSearch(file, Number.POSITIVE_INFINITY);
  const before = new Map((await lockfiles()).map((file) => [file, read(file)]));
  try {
    return await install();
  } finally {
    for (const file of await lockfiles()) if (!before.has(file)) rmSync(file, { force: true });
    for (const [file, bytes] of before) if (bytes && !read(file)?.equals(bytes)) writeFileSync(file, bytes);
  }
}
