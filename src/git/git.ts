import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, UserError } from '../errors.ts';
import { type Captured, capture } from '../system/capture.ts';
import type { Command, Environment } from '../system/command.ts';
import { LEFT_BY_GIT, locateRepository, type Repository, withGitSettings } from '../system/repository.ts';
import { findProgram } from '../system/which.ts';
import { readHeadFiles } from './ref-files.ts';

/** Marks the reflog entries of vralphy and its agents, which is how a commit of the user's is told apart. */
export const REFLOG_MARK = 'vralphy';

const FATAL = 128;
const LOCK_PAUSES_MS = [20, 50, 100, 200, 400, 800, 1600];

const SETTINGS = [
  // Housekeeping detaches itself, and would be ended with the rest of what a commit started.
  'maintenance.auto=false',
  'gc.auto=0',
  'core.quotePath=false',
  'log.showSignature=false',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  // Agents write LF wherever they run, which safecrlf would refuse to commit or even to keep.
  'core.safecrlf=false',
  // submodules.ts moves them, since git would not first keep their commits.
  'submodule.recurse=false',
];

/** Runs git at the top of a repository, so every path is from there. */
export class Git {
  readonly top: string;
  readonly gitDir: string;
  /** For what git and its hooks say, before anyone cuts that short and leaves half a secret. */
  readonly redact: (text: string) => string;
  readonly #program: string;
  readonly #env: Environment;
  #hooksDir: Promise<string> | undefined;
  #signsCommits: Promise<boolean> | undefined;

  /** `places` are git's variables for using another index or git folder than the repository's own. */
  constructor(
    { top, gitDir }: Repository,
    env: Environment,
    redact = (text: string) => text,
    places: Environment = {},
  ) {
    const program = findProgram('git', env);
    if (!program) throw new UserError('git is not on your PATH.', 'Install git, then try again.', EXIT.failed);
    this.top = top;
    this.gitDir = gitDir;
    this.redact = redact;
    this.#program = program;
    const own = Object.entries(env).filter(([name]) => !LEFT_BY_GIT.test(name));
    this.#env = {
      ...Object.fromEntries(own),
      ...places,
      GIT_TERMINAL_PROMPT: '0',
      GIT_REFLOG_ACTION: REFLOG_MARK,
    };
  }

  withIndex(indexFile: string): Git {
    return new Git(this, this.#env, this.redact, { GIT_INDEX_FILE: indexFile });
  }

  /** The same files and index, with the refs and settings of another git folder. */
  withGitDir(folder: string): Git {
    return new Git(this, this.#env, this.redact, { GIT_DIR: folder, GIT_INDEX_FILE: join(this.gitDir, 'index') });
  }

  /** A repository whose refs, settings and index are all in `folder`, and whose files are in `top`. */
  inGitDir(folder: string, top: string): Git {
    const places = { GIT_DIR: folder, GIT_INDEX_FILE: join(folder, 'index') };
    return new Git({ top, gitDir: folder }, this.#env, this.redact, places);
  }

  /** The repository whose top is this folder, or `null` if it has none of its own. */
  within(path: string): Git | null {
    const folder = resolve(this.top, path);
    const repository = existsSync(folder) ? locateRepository(folder) : null;
    return repository?.top === folder && existsSync(repository.gitDir)
      ? new Git(repository, this.#env, this.redact)
      : null;
  }

  command(args: readonly string[]): Command {
    const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
    // An agent's words end up in commit messages, and no argument can hold a NUL.
    const words = args.map((arg) => arg.replaceAll('\0', ''));
    return { file: this.#program, args: [...settings, ...words], cwd: this.top, env: this.#env };
  }

  async attempt(args: readonly string[], options?: Parameters<typeof capture>[1]): Promise<Captured> {
    const result = await retryWhileIndexLocked(this.command(args), options);
    return { ...result, stderr: this.redact(result.stderr) };
  }

  /** The output without its last line break. */
  async run(args: readonly string[], input?: string): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(args, { input });
    if (exitCode === 0) return stdout.replace(/\n$/, '');
    const verb = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    throw gitFailed(verb, stderr);
  }

  /** The output, or `null` where git's answer is no. */
  async query(args: readonly string[]): Promise<string | null> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout.replace(/\n$/, '') : null;
  }

  /** The commit that a ref names, or `null`. */
  async resolve(ref: string): Promise<string | null> {
    return (ref === 'HEAD' && this.#headFiles()?.commit) || this.query(['rev-parse', '--verify', '--quiet', ref]);
  }

  async head(): Promise<string> {
    return this.#headFiles()?.commit ?? this.run(['rev-parse', 'HEAD']);
  }

  /** `null` on a detached HEAD. */
  async currentBranch(): Promise<string | null> {
    const known = this.#headFiles();
    return known ? known.branch : (await this.run(['branch', '--show-current'])) || null;
  }

  #headFiles(): ReturnType<typeof readHeadFiles> {
    return this.#env.GIT_DIR ? undefined : readHeadFiles(this);
  }

  /** As it would be checked out, so through a filter such as git-crypt's. Empty where the commit has no such file. */
  async textAt(commit: string, path: string): Promise<string> {
    return (await this.attempt(['cat-file', '--filters', `${commit}:${path}`])).stdout;
  }

  /** The paths that a command lists. */
  async paths(verb: string, ...args: string[]): Promise<string[]> {
    return (await this.run([verb, '-z', ...args])).split('\0').filter(Boolean);
  }

  /** For any number of paths, none of which is read as a pattern. Git would take no paths for all of them. */
  async runOnPaths(args: readonly string[], paths: readonly string[]): Promise<void> {
    if (paths.length > 0) await this.run([...args, ...PATHS_ON_STDIN], pathList(paths));
  }

  hooksDir(): Promise<string> {
    return (this.#hooksDir ??= this.run(['rev-parse', '--git-path', 'hooks']).then((path) => resolve(this.top, path)));
  }

  signsCommits(): Promise<boolean> {
    return (this.#signsCommits ??= this.query(['config', '--type=bool', 'commit.gpgSign']).then((on) => on === 'true'));
  }
}

/** Runs a git command, waiting out an editor or a shell prompt that holds the index for a moment. */
export async function retryWhileIndexLocked(
  command: Command,
  options?: Parameters<typeof capture>[1],
): Promise<Captured> {
  for (const pauseMs of LOCK_PAUSES_MS) {
    const result = await capture(command, options);
    if (!isFatal(result) || !result.stderr.includes('index.lock')) return result;
    await sleep(pauseMs);
  }
  return capture(command, options);
}

/** git itself gave up, as opposed to a hook or a comparison saying no. */
export function isFatal({ exitCode }: Captured): boolean {
  return exitCode === FATAL;
}

/** For commands that need no hook. A hook there would run an agent's code outside the sandbox. */
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** For a patch as git alone makes it, whatever programs the user has set up to show one. */
export const PLAIN_PATCH = ['--no-color', '--no-ext-diff', '--no-textconv'];

export const PATHS_ON_STDIN = ['--pathspec-from-file=-', '--pathspec-file-nul'];

export function pathList(paths: readonly string[]): string {
  return paths.map((path) => `:(literal)${path}`).join('\0');
}

export function gitFailed(verb: string | undefined, stderr: string): UserError {
  return new UserError(
    `git ${verb} failed: ${stderr.trim()}`,
    'Fix what git reports, then run the same command again. No work was lost.',
    EXIT.failed,
  );
}

/** An environment in which git can push nowhere. It guards against accidents, not against intent. */
export function withoutPushing(env: Environment, pushUrls: readonly string[] = []): Environment {
  const refusal = 'vralphy-agents-may-not-push';
  const settings = [
    [`url.${refusal}://.pushInsteadOf`, ''],
    // pushInsteadOf passes over a remote that has a pushurl of its own.
    ...pushUrls.map((url) => [`url.${refusal}://.insteadOf`, url]),
    // A longer rewrite of the user's beats both. Only `git push` reads this setting, and it stops at a bad value.
    ['push.recurseSubmodules', refusal],
  ];
  return { ...withGitSettings(env, settings), GIT_REFLOG_ACTION: REFLOG_MARK };
}
