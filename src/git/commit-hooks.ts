// Runs the user's commit hooks as `git commit` would, but with no commit, to learn what they would say of one.

import { accessSync, constants, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../errors.ts';
import { type Captured, capture } from '../system/capture.ts';
import type { Command, Environment } from '../system/command.ts';
import { markCall } from '../system/processes/markers.ts';
import { processTable } from '../system/processes/table.ts';
import { ProcessTree } from '../system/processes/tree.ts';
import type { Sandbox } from '../system/sandbox/sandbox.ts';
import type { Git } from './git.ts';

export const HOOK_TIMEOUT_MS = 30 * 60_000;
export const STOPPED = 143;

/** `git hook run` needs git 2.36. An alias also gives a program the folder and the PATH that a hook gets. */
const RUN_PROGRAM = ['-c', 'alias.run-program=!:;', 'run-program'];

/** Hooks run the agent's code, so they get the agent's environment and sandbox. */
export interface HookLimits {
  env?: Environment;
  sandbox: Sandbox | null;
}

/** A git command that starts hooks, within the limits. `endAll` ends whatever it has left running. */
export function confined(git: Command, { env: hookEnv, sandbox }: HookLimits) {
  const { env, isMarker } = markCall({ ...git.env, ...hookEnv });
  // The signing, which runs outside the sandbox, takes its program from the config of a temporary git folder too.
  const readOnly = git.env.GIT_DIR ? [join(git.env.GIT_DIR, 'config')] : [];
  return {
    command: sandbox?.wrap({ ...git, env }, { readOnly }) ?? { ...git, env },
    endAll: () => new ProcessTree(() => processTable.all(), isMarker).end(),
  };
}

export function isHook(hooksDir: string, name: string): boolean {
  return bestEffort(() => (accessSync(join(hooksDir, name), constants.X_OK), true)) ?? false;
}

/** A hook that is stopped, by the signal or the time limit, has refused nothing. */
export class CommitHooks {
  readonly #git: Git;
  readonly #limits: HookLimits;
  readonly #stop: { signal: AbortSignal; timeoutMs: number };

  constructor(git: Git, limits: HookLimits, signal: AbortSignal, timeoutMs = HOOK_TIMEOUT_MS) {
    this.#git = git;
    this.#limits = limits;
    this.#stop = { signal, timeoutMs };
  }

  /** What `pre-commit` said if it refuses the index, else `null`. */
  judgeFiles(): Promise<string | null> {
    return this.#run('pre-commit', []);
  }

  /** What the hooks said if they refuse the message, else `null`. For a `message` of `null` there is no file to read. */
  async judgeMessage(message: string | null): Promise<string | null> {
    const file = this.#messageFile;
    rmSync(file, { force: true });
    if (message !== null) writeFileSync(file, `${message.replaceAll('\0', '')}\n`, { flag: 'wx' });
    const refusal = message === null ? null : await this.#run('prepare-commit-msg', [file, 'message']);
    return refusal ?? this.#run('commit-msg', [file]);
  }

  /** The last message that was judged, as the hooks left it. A link could lead out of the sandbox, and is not followed. */
  editedMessage(): string | null {
    const file = this.#messageFile;
    return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? this.#git.redact(readFileSync(file, 'utf8')) : null;
  }

  /** Some hooks ignore their argument, and read the file by this name. */
  get #messageFile(): string {
    return join(this.#git.command([]).env.GIT_DIR ?? this.#git.gitDir, 'COMMIT_EDITMSG');
  }

  async #run(name: string, args: readonly string[]): Promise<string | null> {
    const hooksDir = await this.#git.hooksDir();
    if (!isHook(hooksDir, name)) return null;
    const hook = this.#git.command([...RUN_PROGRAM, join(hooksDir, name), ...args]);
    const { command, endAll } = confined({ ...hook, env: { ...hook.env, GIT_EDITOR: ':' } }, this.#limits);
    const result = await capture(command, this.#stop);
    if (result.exitCode === STOPPED) await endAll();
    return result.exitCode === 0 || result.exitCode === STOPPED ? null : wordsOf(this.#git, result);
  }
}

export function wordsOf(git: Git, { stdout, stderr }: Captured): string {
  return git.redact(`${stdout}${stderr}`).trim();
}
