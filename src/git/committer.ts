import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile } from '../kernel/check.ts';
import type { Failure, Landed } from '../kernel/ports.ts';
import { capture } from '../system/capture.ts';
import { CommitHooks, confined, HOOK_TIMEOUT_MS, type HookLimits, isHook, STOPPED, wordsOf } from './commit-hooks.ts';
import type { CommitRules } from './commit-rules.ts';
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
import { couldNotRun, refusedByHook, refusedMessage, ruleIn } from './hook-output.ts';
import { asIfOnBranch, type CommitTarget, inTrial } from './hooks.ts';
import { type Alternatives, findWording } from './rewording.ts';
import { addToIndex, removeSeparateIndex, stageSeparately, unstage, withSeparateIndex } from './staging.ts';
import { readStatus } from './status.ts';

const EXAMPLE_SUBJECTS = 5;

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const COMMIT = ['commit', '--quiet', '--allow-empty', '--cleanup=whitespace'];

interface HookContext {
  limits: () => Promise<HookLimits>;
  rules: CommitRules;
  /** The run's, for the hooks that no caller has a signal for. */
  signal: AbortSignal;
}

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
  readonly #context: HookContext;

  constructor(git: Git, context: HookContext) {
    this.#git = git;
    this.#context = context;
  }

  /** Commits only these files. Returns the hooks' refusal, else `null`. */
  async commitFiles(files: readonly ChangedFile[], subject: string, signal: AbortSignal): Promise<Failure | null> {
    const usersStaged = new Set(
      (await readStatus(this.#git)).entries.flatMap(({ path, staged }) => (staged ? path : [])),
    );
    await stageSeparately(this.#git, files);
    const separate = new Committer(withSeparateIndex(this.#git), this.#context);
    const refusal = await separate.commit(subject, signal, { examples: await recentSubjects(this.#git) });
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

  /** Commits the index, whatever the hooks would say of it. */
  async commitWithoutHooks(message: string, target?: CommitTarget): Promise<void> {
    const ownMessage = (git: Git) => new Committer(git, this.#context).#ownMessage(message);
    const wording = await (target ? asIfOnBranch(this.#git, target, ownMessage) : ownMessage(this.#git));
    await this.#git.run([...NO_HOOKS, ...COMMIT, '--file=-'], wording);
  }

  /** Makes a repository's first commit, with no file in it. */
  async commitNothing(subject: string): Promise<void> {
    await this.#git.run([...NO_HOOKS, ...COMMIT, '--only', '--message', await this.#ownMessage(subject)]);
  }

  /**
   * Commits a file that only records the run, if it changed and is not ignored. No hook can refuse it: one that runs a
   * red suite must not stop vralphy from writing down that the suite is red.
   */
  async commitRecord(path: string, subject: string): Promise<void> {
    if (this.#context.rules.isBranchClosed) return;
    if ((await this.#git.run(['status', '--porcelain', '--untracked-files', '--', `:(literal)${path}`])) === '') return;
    const message = await this.#ownMessage(subject);
    await addToIndex(this.#git, [path]);
    const args = [...NO_HOOKS, 'commit', '--quiet', '--message', message, ...PATHS_ON_STDIN];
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
  commitFor(target: CommitTarget, ...args: Parameters<Committer['commit']>): Promise<Failure | null> {
    return asIfOnBranch(this.#git, target, (git) => new Committer(git, this.#context).commit(...args));
  }

  /** Lets `ask` run the hooks as for a commit on the target's branch. No commit is made, and the index stays as it is. */
  async tryHooks<Result>(
    target: CommitTarget,
    { timeoutMs, ...where }: { timeoutMs?: number; isInCopy?: boolean },
    ask: (hooks: CommitHooks) => Promise<Result>,
  ): Promise<Result> {
    const limits = await this.#context.limits();
    return inTrial(this.#git, target, where, (git) =>
      ask(new CommitHooks(git, limits, this.#context.signal, timeoutMs)),
    );
  }

  /** Commits the index, with the message reworded if the hooks insist. Returns their refusal, else `null`. */
  async commit(message: string, signal: AbortSignal, alternatives?: Alternatives): Promise<Failure | null> {
    // `pre-commit` may be slow, so once messages are known to be refused, it is not run for one that will be.
    const isSettledFirst = this.#context.rules.forMessages.length > 0;
    const first = isSettledFirst ? undefined : await this.#commitAs(message, signal);
    if (first === null) return null;
    const wording = await this.#wordingOf(message, signal, alternatives);
    if (typeof wording !== 'string') return wording;
    const said = first !== undefined && wording === message ? first : await this.#commitAs(wording, signal);
    return said === null ? null : refusedByHook(said);
  }

  /** The message, or a rewording of it that the hooks accept, or else their refusal. */
  async #wordingOf(message: string, signal: AbortSignal, alternatives?: Alternatives): Promise<string | Failure> {
    if (!isHook(await this.#git.hooksDir(), 'commit-msg')) return message;
    const { rules, limits } = this.#context;
    const hooks = new CommitHooks(this.#git, await limits(), signal);
    const said = await hooks.judgeMessage(message);
    if (said === null) return message;
    if (couldNotRun(said)) return refusedByHook(said);
    const accepted = await findWording(message, said, (text) => hooks.judgeMessage(text), alternatives);
    if (signal.aborted) return message;
    rules.learn(ruleIn(said, message));
    if (accepted !== null) rules.noteRewording(ruleIn(said, message), accepted);
    return accepted ?? refusedMessage(said, message);
  }

  /** For a commit that skips the hooks. Its message still keeps their rules if it can, since CI may check those too. */
  async #ownMessage(message: string): Promise<string> {
    if (!isHook(await this.#git.hooksDir(), 'commit-msg')) return message;
    const { limits, signal } = this.#context;
    const wording = await this.#wordingOf(message, signal, { examples: await recentSubjects(this.#git) });
    if (typeof wording !== 'string') return message;
    // A hook may add what it requires, such as a ticket or a Change-Id.
    const edited = new CommitHooks(this.#git, await limits(), signal).editedMessage();
    return edited?.includes(wording) ? edited : wording;
  }

  /** Returns what a hook said when it refused, else `null`. */
  async #commitAs(message: string, signal: AbortSignal): Promise<string | null> {
    const [hooksDir, signs, parent] = await Promise.all([
      this.#git.hooksDir(),
      this.#git.signsCommits(),
      this.#git.resolve('HEAD'),
    ]);
    const hasHooks = COMMIT_HOOKS.some((hook) => existsSync(join(hooksDir, hook)));
    const limits = await this.#context.limits();
    const sandbox = hasHooks ? limits.sandbox : null;
    // The sandbox hides the signing key from the hooks, and so from the git that runs them.
    const signsAfterwards = signs && sandbox !== null;
    const commit = this.#git.command([...COMMIT, ...(signsAfterwards ? ['--no-gpg-sign'] : []), '--message', message]);
    const { command, endAll } = confined(commit, { ...limits, sandbox });
    // A hook or a signer may hang. Without them a commit needs no watching, and is quicker.
    const result = await retryWhileIndexLocked(
      command,
      hasHooks || signs ? { timeoutMs: HOOK_TIMEOUT_MS, signal } : {},
    );
    if (result.exitCode === 0) return signsAfterwards ? this.#signHead(parent, signal) : null;
    const said = wordsOf(this.#git, result);
    // git also gives up if someone else commits while the hooks run, and that is worth another try.
    if (isFatal(result) && !signal.aborted && (await this.#git.resolve('HEAD')) === parent)
      throw gitFailed('commit', said);
    if (result.exitCode !== STOPPED) return said;
    // git does not wait for a hook that outlasts the signal.
    await endAll();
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

/** Makes a commit that no ref points to and no hook sees. */
export function commitTree(git: Git, tree: string, parents: readonly string[], message: string): Promise<string> {
  return git.run(['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), '-m', message, tree]);
}

async function recentSubjects(git: Git): Promise<string[]> {
  return (await git.query(['log', '--no-merges', '--format=%s', `-${EXAMPLE_SUBJECTS}`]))?.split('\n') ?? [];
}
