import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { gist } from '../formats/wording.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { type Failure, failure, type Landed } from '../kernel/ports.ts';
import { capture } from '../system/capture.ts';
import type { Environment } from '../system/command.ts';
import { markCall } from '../system/processes/markers.ts';
import { processTable } from '../system/processes/table.ts';
import { ProcessTree } from '../system/processes/tree.ts';
import type { Sandbox } from '../system/sandbox/sandbox.ts';
import {
  type Git,
  gitFailed,
  isFatal,
  NO_HOOKS,
  PATHS_ON_STDIN,
  pathList,
  REFLOG_MARK,
  retryWhileIndexLocked,
} from './git.ts';
import { operationInProgress } from './history.ts';
import { asIfOnBranch, type CommitTarget } from './hooks.ts';
import { addToIndex, removeSeparateIndex, stageSeparately, unstage, withSeparateIndex } from './staging.ts';
import { readStatus } from './status.ts';

const HOOK_TIMEOUT_MS = 30 * 60_000;
const HOOK_OUTPUT_CHARS = 4000;
const STOPPED = 143;

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const COMMIT = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace'];

/** Hooks run the agent's code, so they get the agent's environment and sandbox. */
type HookLimits = () => Promise<{ env?: Environment; sandbox: Sandbox | null }>;

/** The commit that HEAD is at. */
export interface HeadCommit {
  id: string;
  tree: string;
  /** `null` for a repository's first commit. A merge has several, with spaces between them. */
  parent: string | null;
  /** `null` on a detached HEAD. */
  branch: string | null;
  message: string;
  files: Landed['files'];
}

/** Makes commits under the user's hooks and signing. Only `landing/` decides whether a commit of work may stay. */
export class Committer {
  readonly #git: Git;
  readonly #hookLimits: HookLimits;

  constructor(git: Git, hookLimits: HookLimits) {
    this.#git = git;
    this.#hookLimits = hookLimits;
  }

  /** Commits only these files. Returns what a hook said when it refused, else `null`. */
  async commitFiles(files: readonly ChangedFile[], subject: string, signal: AbortSignal): Promise<string | null> {
    const usersStaged = new Set(
      (await readStatus(this.#git)).entries.flatMap(({ path, staged }) => (staged ? path : [])),
    );
    await stageSeparately(this.#git, files);
    const refusal = await new Committer(withSeparateIndex(this.#git), this.#hookLimits).commit(subject, signal);
    removeSeparateIndex(this.#git);
    if (refusal !== null) return refusal;
    // The usual index still has the old text of these files, and of any that a hook added.
    const addedByHooks = (await this.readHead()).files.filter(({ path }) => !usersStaged.has(path));
    await unstage(
      this.#git,
      [...files, ...addedByHooks].map(({ path }) => path),
    );
    return null;
  }

  /** Whether HEAD is at this commit and on this branch, with no merge or the like in progress. */
  async isAt({ base, branch }: { base: string | null; branch: string | null }): Promise<boolean> {
    const [head, current] = await Promise.all([this.#git.resolve('HEAD'), this.#git.currentBranch()]);
    return head === base && current === branch && operationInProgress(this.#git) === null;
  }

  /** Commits the index with no hook. */
  async commitWithoutHooks(message: string): Promise<void> {
    await this.#git.run([...NO_HOOKS, ...COMMIT, '--file=-'], message);
  }

  /** Makes a repository's first commit, with no file in it. */
  async commitNothing(subject: string): Promise<void> {
    await this.#git.run([...NO_HOOKS, ...COMMIT, '--only', '--message', subject]);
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
    await this.#git.run([...NO_HOOKS, ...COMMIT, '--amend', '--only', '--file=-'], message);
    return this.#git.head();
  }

  /** Moves HEAD to a commit that was made earlier on the same parent, and then withdrawn. */
  async reinstate({ id, parent }: HeadCommit): Promise<void> {
    await this.#git.run(['update-ref', '-m', `${REFLOG_MARK}: checked`, 'HEAD', id, parent ?? '']);
  }

  commitTree(tree: string, parents: readonly string[], message: string): Promise<string> {
    return commitTree(this.#git, tree, parents, message);
  }

  async readHead(): Promise<HeadCommit> {
    const [output, branch] = await Promise.all([
      this.#git.run(['diff-tree', '-r', '-z', '--root', '--always', '--numstat', '--format=%H %T %P%x00%B', 'HEAD']),
      this.#git.currentBranch(),
    ]);
    const [header = '', message = '', ...records] = output.split('\0');
    const [id = '', tree = '', ...parents] = header.split(' ');
    const files = records
      .map((record) => /^\n?(\S+)\t(\S+)\t(.+)$/s.exec(record) ?? [])
      .flatMap(([, added, removed, path]) =>
        path ? [{ path, added: Number(added) || 0, removed: Number(removed) || 0 }] : [],
      );
    return { id, tree, parent: parents.join(' ') || null, branch, message, files };
  }

  /** Commits a worktree's index as `commit` does, under the hooks of the target and with its branch's name. */
  commitFor(target: CommitTarget, message: string, signal: AbortSignal): Promise<string | null> {
    return asIfOnBranch(this.#git, target, (git) => new Committer(git, this.#hookLimits).commit(message, signal));
  }

  /** Commits the index. Returns what a hook said when it refused, else `null`. */
  async commit(message: string, signal: AbortSignal): Promise<string | null> {
    const [hooksDir, signs, parent] = await Promise.all([
      this.#git.hooksDir(),
      this.#git.signsCommits(),
      this.#git.resolve('HEAD'),
    ]);
    const hasHooks = COMMIT_HOOKS.some((hook) => existsSync(join(hooksDir, hook)));
    const { env: hookEnv, sandbox } = await this.#hookLimits();
    const confinement = hasHooks ? sandbox : null;
    // The sandbox hides the signing key from the hooks, and so from the git that runs them.
    const signsAfterwards = signs && confinement !== null;
    const commit = this.#git.command([...COMMIT, ...(signsAfterwards ? ['--no-gpg-sign'] : []), '--message', message]);
    const { env, isMarker } = markCall({ ...commit.env, ...hookEnv });
    // The signing, which runs outside the sandbox, takes its program from the config of a temporary git folder too.
    const readOnly = commit.env.GIT_DIR ? [join(commit.env.GIT_DIR, 'config')] : [];
    const command = confinement?.wrap({ ...commit, env }, { readOnly }) ?? { ...commit, env };
    // A hook or a signer may hang. Without them a commit needs no watching, and is quicker.
    const result = await retryWhileIndexLocked(
      command,
      hasHooks || signs ? { timeoutMs: HOOK_TIMEOUT_MS, signal } : {},
    );
    if (result.exitCode === 0) return signsAfterwards ? this.#signHead(parent, signal) : null;
    const said = this.#git.redact(`${result.stdout}${result.stderr}`).trim();
    // git also gives up if someone else commits while the hooks run, and that is worth another try.
    if (isFatal(result) && !signal.aborted && (await this.#git.resolve('HEAD')) === parent)
      throw gitFailed('commit', said);
    if (result.exitCode !== STOPPED) return said;
    // git does not wait for a hook that outlasts the signal.
    await new ProcessTree(() => processTable.all(), isMarker).end();
    return `${said}\nit was stopped before it had finished`.trim();
  }

  /**
   * Replaces the commit that was just made on `parent` with a signed one, outside the sandbox and with no hook. If that
   * fails, the unsigned commit is withdrawn. Returns why if it was interrupted, else `null`.
   */
  async #signHead(parent: string | null, signal: AbortSignal): Promise<string | null> {
    const git = this.#git;
    const fields = await git.run(['log', '-1', '--date=raw', '--format=format:%H%x00%P%x00%an%x00%ae%x00%ad%x00%B']);
    const [id = '', parentList = '', name, email, date, message] = fields.split('\0');
    const parents = parentList.split(' ').filter(Boolean);
    // Someone has committed on top of it. Their commit is not vralphy's to sign.
    if ((parents[0] ?? null) !== parent) return null;
    const command = git.command(['commit-tree', '-S', ...parents.flatMap((each) => ['-p', each]), `${id}^{tree}`]);
    const env = { ...command.env, GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    const signed = await capture({ ...command, env }, { input: `${message}\n`, timeoutMs: HOOK_TIMEOUT_MS, signal });
    const target = signed.exitCode === 0 ? signed.stdout.trim() : parent;
    const update = target === null ? ['-d', 'HEAD', id] : ['HEAD', target, id];
    await git.run([...NO_HOOKS, 'update-ref', '-m', `${REFLOG_MARK}: signing`, ...update]);
    if (signed.exitCode === 0) return null;
    if (signal.aborted) return 'it was stopped before it was signed';
    throw gitFailed('commit', git.redact(signed.stderr));
  }
}

/** What a hook said when it refused, as the failure of the work. Its reason is usually at the end. */
export function refusedByHook(said: string): Failure {
  const output = stripVTControlCharacters(said).slice(-HOOK_OUTPUT_CHARS);
  const lastLines = output.split('\n').slice(-3).join(' ');
  return failure(`a git hook refused the commit: ${gist(lastLines, 200)}`, output, 'git-hook');
}

/** Makes a commit that no ref points to and no hook sees. */
export function commitTree(git: Git, tree: string, parents: readonly string[], message: string): Promise<string> {
  return git.run(['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), '-m', message, tree]);
}
