import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { gist } from '../documents/wording.ts';
import { EXIT, UserError } from '../errors.ts';
import { detectSetup } from '../gates/detect/index.ts';
import { duplicate } from '../git/copies.ts';
import { readStatus } from '../git/status.ts';
import { smallIgnoredFiles } from '../git/user-files.ts';
import type { Environment } from '../system/command.ts';
import { capture } from '../system/process.ts';
import type { Sandbox } from '../system/sandbox.ts';
import type { Site } from './run/site.ts';
import type { Setup } from './setup.ts';

const SETUP_TIMEOUT_MS = 30 * 60_000;

/** A place outside the repository, where no test runner or linter of the user's would walk into a worktree. */
export function worktreePath(env: Environment, name: string): string {
  const parent = join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local', 'state'), 'vralphy', 'worktrees');
  mkdirSync(parent, { recursive: true });
  return join(realpathSync(parent), name);
}

/** The project's folder in a worktree. */
export function rootIn(top: string, prefix: string): string {
  return resolve(top, prefix);
}

/** Gives a new worktree what git does not: submodules, ignored files and dependencies. */
export async function readyWorktree({ setup, git, repository }: Site, top: string): Promise<void> {
  await git.attempt(['-C', top, 'submodule', 'update', '--init', '--recursive'], {
    signal: setup.signal,
    timeoutMs: SETUP_TIMEOUT_MS,
  });
  const { ignored } = await readStatus(git, { withIgnored: true });
  for (const path of smallIgnoredFiles(repository.top, ignored)) duplicate(join(repository.top, path), join(top, path));
  const problem = await runSetup(setup, rootIn(top, repository.prefix), null);
  if (problem !== null) throw new UserError(problem, 'Mend that, then try again.', EXIT.failed);
}

/** Installs the dependencies in `root`. Returns what went wrong, or `null`. */
export async function runSetup(
  { env, view, signal }: Setup,
  root: string,
  sandbox: Sandbox | null,
): Promise<string | null> {
  for (const command of detectSetup(root)) {
    view.say('note', `Setting up the worktree: ${command}`);
    const shell = { file: '/bin/sh', args: ['-c', command], cwd: root, env };
    const confined = sandbox ? await sandbox.wrap(shell, {}) : shell;
    const { exitCode, stderr } = await capture(confined, { signal, timeoutMs: SETUP_TIMEOUT_MS });
    if (exitCode !== 0) return `${command} failed in the worktree: ${gist(stderr.slice(-600), 600)}`;
  }
  return null;
}
