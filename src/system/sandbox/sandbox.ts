// This drives the system's sandbox directly. @anthropic-ai/sandbox-runtime puts placeholder files in the repository,
// which break `git add -A`; it also blocks unix sockets, and a stop signal kills what it runs without notice.

import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { messageOf } from '../../errors.ts';
import { capture } from '../capture.ts';
import { type Command, type Environment, userFolder } from '../command.ts';
import { withTempFolder } from '../files.ts';
import { withGitSettings } from '../repository.ts';
import { bubblewrap } from './bubblewrap.ts';
import { packageCaches, pnpmStore, temporaryFolders } from './caches.ts';
import { hiddenPaths, type Kept, keepsSigningKey, withoutTokens } from './credentials.ts';
import { checkoutPaths, type GitLayout, protectedGitPaths } from './git-paths.ts';
import { loginFolders } from './login-folders.ts';
import {
  type Confine,
  contains,
  type Hidden,
  type Mechanism,
  makeFolders,
  realPath,
  toRules,
  type Unavailable,
} from './rules.ts';
import { seatbelt } from './seatbelt.ts';

const PROBE_TIMEOUT_MS = 10_000;
const PROBE_SCRIPT = 'echo > outside; echo > open/guarded/file; echo > open/file';
const UNSIGNED = ['commit.gpgSign', 'tag.gpgSign'].map((key) => [key, 'false']);

export interface Limits {
  writable?: readonly string[];
  readOnly?: readonly string[];
  /** The credentials that an engine's login needs. */
  login?: Kept;
  /**
   * Leaves the user's credentials readable, and their tokens in the command's environment. Writes stay confined. It is
   * for fetching private dependencies, and never for a command that runs the project's or a package's code.
   */
  withCredentials?: boolean;
}

export interface Sandbox {
  /**
   * The command, with its writes confined and without the user's credentials. Paths are absolute, and the one nearest
   * to a file decides; a path in both lists is read-only. On Linux, a read-only path is guarded only if it exists. A
   * missing program exits with 127.
   */
  wrap(command: Command, limits: Limits): Command;
  /** The command without the user's credentials, for an engine that limits its own writes. */
  hideCredentials(command: Command, login: Kept): Command;
  /** The same sandbox around another work tree. */
  around(layout: GitLayout): Sandbox;
}

interface SandboxOptions extends GitLayout {
  env: Environment;
  /** The user's extra paths. */
  writable: readonly string[];
  /** The credentials that the user has opened: absolute paths, and names of variables. */
  allowed?: readonly string[];
}

/** A sandbox that has passed a trial on this machine, or why there is none. It does not limit the network. */
export async function openSandbox(options: SandboxOptions): Promise<Sandbox | Unavailable> {
  const mechanism = mechanismFor(options.env);
  if ('unavailable' in mechanism) return mechanism;
  let firstProblem: string | undefined;
  for (const confine of mechanism.ways) {
    const problem = await probe(confine, options.env);
    if (problem === null) return sandboxOf(confine, options);
    firstProblem ??= problem;
  }
  return { unavailable: `the sandbox does not work here: ${firstProblem}`, fix: mechanism.fix };
}

function mechanismFor(env: Environment): Mechanism | Unavailable {
  if (process.platform === 'linux') return bubblewrap(env);
  if (process.platform === 'darwin') return seatbelt;
  return { unavailable: 'there is no sandbox for this system', fix: 'Run vralphy on Linux, on macOS or in WSL 2.' };
}

function sandboxOf(confine: Confine, options: SandboxOptions, caches = packageCaches(options.env)): Sandbox {
  const { env, allowed = [] } = options;
  const repository = realPath(options.repository);
  const gitDirs = options.gitDirs.map(realPath);
  const shared = [...temporaryFolders(env), ...options.writable];
  const store = pnpmStore(repository, env);
  const storeEnv = store && { npm_config_store_dir: store, pnpm_config_store_dir: store };
  // Even with no window, Chrome makes its profile beside the user's own, which is read-only here.
  const chromeEnv = { CHROME_CONFIG_HOME: join(userFolder(env, 'XDG_CACHE_HOME', '.cache'), 'vralphy-chrome') };
  const usersWritable = options.writable.map(realPath);
  const allowedPaths = allowed.filter((name) => isAbsolute(name)).map(realPath);
  let open: string[] | undefined;

  function withoutCredentials(command: Command, login: Kept = {}): { hidden: Hidden[]; env: Environment } {
    const kept = { ...login, names: [...allowed, ...(login.names ?? [])] };
    const hidden = hiddenPaths(env, repository, gitDirs, kept).filter(({ path }) => !usersWritable.includes(path));
    const rest = withoutTokens(command, repository, kept);
    // With the key hidden, every `git commit` of an agent's or a test's would fail.
    const cannotSign = options.signsCommits && !keepsSigningKey(env, kept);
    return { hidden, env: cannotSign ? withGitSettings(rest, UNSIGNED) : rest };
  }

  /** What the user has opened inside a hidden folder needs a rule of its own. */
  const reopened = (hidden: Hidden[]) =>
    allowedPaths.filter((path) => hidden.some((each) => contains(each.path, path)));

  return {
    around: (layout) => sandboxOf(confine, { ...options, ...layout }, caches),
    hideCredentials(command, login) {
      const { hidden, env: rest } = withoutCredentials(command, login);
      return confine({ ...command, env: rest }, toRules({ writable: ['/'], readOnly: reopened(hidden), hidden }));
    },
    wrap(command, { writable = [], readOnly = [], login, withCredentials }) {
      // The folders are created on first use, because a dry run must create nothing.
      if (!open) makeFolders([...shared, ...caches.toMake, ...caches.programs]);
      open ??= [repository, ...gitDirs, ...[...shared, ...caches.folders].map(realPath)];
      const granted = [...writable, ...loginFolders(login ?? {}, env)].map(realPath);
      makeFolders(granted.filter((path) => !contains(repository, path)));
      const { hidden, env: rest } = withCredentials ? { hidden: [], ...command } : withoutCredentials(command, login);
      const guarded = [...caches.programs, ...caches.settings, ...protectedGitPaths(options, env), ...readOnly];
      const unlessWritable = [...checkoutPaths(options).map(realPath), ...reopened(hidden)];
      const rules = toRules({
        writable: [...open, ...granted],
        readOnly: [...guarded.map(realPath), ...unlessWritable.filter((path) => !usersWritable.includes(path))],
        hidden,
        pinned: gitDirs,
      });
      return confine({ ...command, env: { ...storeEnv, ...rest, ...chromeEnv } }, rules);
    },
  };
}

/** Tries writes that must fail and one that must work. Says what went wrong, or `null` when confinement holds. */
function probe(confine: Confine, env: Environment): Promise<string | null> {
  return withTempFolder(async (folder) => {
    const cwd = realPath(folder);
    const at = (path: string) => join(cwd, path);
    mkdirSync(at('open/guarded'), { recursive: true });
    const command = { file: '/bin/sh', args: ['-c', PROBE_SCRIPT], cwd, env };
    const rules = toRules({ writable: [at('open')], readOnly: [cwd, at('open/guarded')] });
    const { exitCode, stderr } = await capture(confine(command, rules), { timeoutMs: PROBE_TIMEOUT_MS });
    if (existsSync(at('outside')) || existsSync(at('open/guarded/file'))) return 'it let a forbidden write through';
    if (exitCode === 0 && existsSync(at('open/file'))) return null;
    return stderr.trim().split('\n').at(-1) || `a trial command exited with ${exitCode}`;
  }).catch(messageOf);
}
