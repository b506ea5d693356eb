import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { gist } from '../formats/wording.ts';
import { type ChangedFile, type Failure, failure } from '../kernel/ports.ts';
import { type Environment, userFolder } from '../system/command.ts';
import { statOf } from '../system/file-contents.ts';
import { withTempFolder } from '../system/files.ts';
import { markCall } from '../system/processes/markers.ts';
import { processTable } from '../system/processes/table.ts';
import { ProcessTree } from '../system/processes/tree.ts';
import type { Sandbox } from '../system/sandbox/sandbox.ts';
import { type Git, gitFailed, isFatal, NO_HOOKS, PATHS_ON_STDIN, pathList, patiently } from './git.ts';

const HOOK_TIMEOUT_MS = 30 * 60_000;
const HOOK_OUTPUT_CHARS = 4000;
const STOPPED = 143;

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

export const AMEND = [...NO_HOOKS, 'commit', '--quiet', '--amend', '--allow-empty', '--cleanup=whitespace'];

/** Hooks run the agent's code, so they get its limits. */
type HookLimits = () => { env?: Environment; sandbox: Sandbox | null };

/** Makes commits under the user's hooks and signing. */
export class Committer {
  readonly #git: Git;
  readonly #hookLimits: HookLimits;

  constructor(git: Git, hookLimits: HookLimits) {
    this.#git = git;
    this.#hookLimits = hookLimits;
  }

  /** Commits the index. Returns what a hook said when it refused, else `null`. */
  commitIndex(paragraphs: readonly string[], signal: AbortSignal): Promise<string | null> {
    return this.#commit(['--allow-empty', ...paragraphs.flatMap((text) => ['--message', text])], undefined, signal);
  }

  /** Commits these files and no others. Returns what a hook said when it refused, else `null`. */
  async commitFiles(files: readonly ChangedFile[], subject: string, signal: AbortSignal): Promise<string | null> {
    const stat = (path: string) => statOf(join(this.#git.top, path));
    const isOnDisk = (path: string) => stat(path)?.isDirectory() === false && !isBehindLink(this.#git, path);
    // After `git rm --cached` an ignored file is deleted yet still there, and a commit that named it would take it back.
    const letGo = new Set(files.flatMap(({ path, status }) => (status === 'deleted' && isOnDisk(path) ? path : [])));
    const paths = files.map(({ path }) => path).filter((path) => !letGo.has(path));
    // One that was added and then deleted stays in the index for now, or git would not know its name.
    await addToIndex(this.#git, paths.filter(stat));
    // git misreads a file that a folder or a link has displaced, and drops it anyway for what took its place.
    const named = paths.filter((path) => !stat(path)?.isDirectory() || !paths.some((p) => p.startsWith(`${path}/`)));
    const hidden = paths.filter((path) => isBehindLink(this.#git, path)).map((path) => `:(exclude,literal)${path}`);
    const pathspecs = [pathList(named), ...hidden].join('\0');
    const only = ['--only', ...(letGo.size > 0 ? ['--allow-empty'] : [])];
    const refusal = await this.#commit([...only, '--message', subject, ...PATHS_ON_STDIN], pathspecs, signal);
    const leaveOut = (empty: string) =>
      this.#git.runOnPaths([`--work-tree=${empty}`, ...AMEND, '--no-edit'], [...letGo]);
    if (refusal !== null) await this.#git.runOnPaths(['reset', '--quiet'], paths);
    else if (letGo.size > 0) await withTempFolder(leaveOut);
    return refusal;
  }

  /**
   * Commits a file that only records the run, if it changed and is not ignored. Hooks are left out: one that runs a
   * red suite must not stop vralphy from writing down that the suite is red.
   */
  async commitRecord(path: string, subject: string): Promise<void> {
    if ((await this.#git.run(['status', '--porcelain', '--untracked-files', '--', `:(literal)${path}`])) === '') return;
    await addToIndex(this.#git, [path]);
    const args = [...NO_HOOKS, 'commit', '--quiet', '--message', subject, ...PATHS_ON_STDIN];
    const { exitCode, stderr } = await this.#git.attempt(args, { input: pathList([path]) });
    // 1 is "nothing to commit", as when only the line ends differ.
    if (exitCode > 1) throw gitFailed('commit', stderr);
  }

  /** Gives HEAD another message, which no hook may edit. Returns the new commit. */
  async reword(message: string): Promise<string> {
    await this.#git.run([...AMEND, '--only', '--file=-'], message);
    return this.#git.run(['rev-parse', 'HEAD']);
  }

  async #commit(args: readonly string[], input: string | undefined, signal: AbortSignal): Promise<string | null> {
    const [hooksDir, signs] = await Promise.all([this.#git.hooksDir(), this.#git.signsCommits()]);
    const hasHooks = COMMIT_HOOKS.some((hook) => existsSync(join(hooksDir, hook)));
    const { env: hookEnv, sandbox } = this.#hookLimits();
    const commit = this.#git.command(['commit', '--quiet', '--cleanup=whitespace', ...args]);
    const { env, isMarker } = markCall({ ...commit.env, ...hookEnv });
    // gpg takes locks in its own folder when it signs.
    const writable = [userFolder(env, 'GNUPGHOME', '.gnupg')].filter((folder) => existsSync(folder));
    const command = hasHooks && sandbox ? sandbox.wrap({ ...commit, env }, { writable }) : { ...commit, env };
    // A hook or a signer may hang. Without them a commit needs no watching, and is quicker.
    const result = await patiently(
      command,
      hasHooks || signs ? { input, timeoutMs: HOOK_TIMEOUT_MS, signal } : { input },
    );
    if (result.exitCode === 0) return null;
    const said = this.#git.redact(`${result.stdout}${result.stderr}`).trim();
    if (isFatal(result) && !signal.aborted) throw gitFailed('commit', said);
    if (result.exitCode !== STOPPED) return said;
    // git does not wait for a hook that outlasts the signal.
    await new ProcessTree(() => processTable.all(), isMarker).end();
    return `${said}\nit was stopped before it had finished`.trim();
  }
}

/** What a hook said when it refused, as the failure of the work. Its reason is usually at the end. */
export function refusedByHook(said: string): Failure {
  const output = stripVTControlCharacters(said).slice(-HOOK_OUTPUT_CHARS);
  const lastLines = output.split('\n').slice(-3).join(' ');
  return failure(`a git hook refused the commit: ${gist(lastLines, 200)}`, output, 'git-hook');
}

/** Stages additions, changes and deletions by name, without the scan that `git add` makes. */
export async function addToIndex(git: Git, paths: readonly string[]): Promise<void> {
  // git refuses to look behind a link, even to see that the files of the folder that it replaced have gone.
  for (const isGone of [true, false]) {
    const names = paths.flatMap((path) => (isBehindLink(git, path) === isGone ? `${path}\0` : [])).join('');
    const removal = isGone ? '--force-remove' : '--remove';
    if (names) await git.run(['update-index', '--add', removal, '--replace', '-z', '--stdin'], names);
  }
}

function isBehindLink(git: Git, path: string): boolean {
  const folder = dirname(path);
  return folder !== '.' && (statOf(join(git.top, folder))?.isSymbolicLink() || isBehindLink(git, folder));
}
