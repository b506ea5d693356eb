// This drives the system's sandbox directly. @anthropic-ai/sandbox-runtime puts placeholder files in the repository,
// which break `git add -A`; it also blocks unix sockets, and a stop signal kills what it runs without notice.
import type { Command, Environment } from '../command.ts';
import { bubblewrap } from './bubblewrap.ts';
import { packageCaches, temporaryFolders } from './caches.ts';
import type { Confine, Mechanism, Unavailable } from './confine.ts';
import { type GitLayout, guardGit } from './git-paths.ts';
import { pnpmStore } from './pnpm-store.ts';
import { probe } from './probe.ts';
import { contains, makeFolders, realPath, toRules } from './rules.ts';
import { seatbelt } from './seatbelt.ts';

export interface Sandbox {
  /**
   * The command, with its writes confined. Paths are absolute, and the one nearest to a file decides; a path in both
   * lists is read-only. On Linux, a read-only path is guarded only if it exists. A missing program exits with 127.
   */
  wrap(command: Command, limits: { writable?: readonly string[]; readOnly?: readonly string[] }): Command;
  /** The same sandbox around another work tree. */
  around(layout: GitLayout): Sandbox;
}

interface SandboxOptions extends GitLayout {
  env: Environment;
  /** The user's extra paths. */
  writable: readonly string[];
}

/** A sandbox that has been seen to work on this machine, or why there is none. It leaves reads and the network alone. */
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
  const { env } = options;
  const repository = realPath(options.repository);
  const gitDirs = options.gitDirs.map(realPath);
  const shared = [...temporaryFolders(env), ...options.writable];
  const store = pnpmStore(repository, env);
  const storeEnv = store && { npm_config_store_dir: store, pnpm_config_store_dir: store };
  let open: string[] | undefined;

  return {
    around: (layout) => sandboxOf(confine, { ...options, ...layout }, caches),
    wrap(command, { writable = [], readOnly = [] }) {
      // Not before the first use, since a dry run makes nothing.
      if (!open) makeFolders([...shared, ...caches.toMake, ...caches.programs]);
      open ??= [repository, ...gitDirs, ...[...shared, ...caches.folders].map(realPath)];
      const granted = writable.map(realPath);
      makeFolders(granted.filter((path) => !contains(repository, path)));
      const guarded = [...caches.programs, ...caches.settings, ...guardGit(options, env), ...readOnly];
      const rules = toRules([...open, ...granted], guarded.map(realPath), gitDirs);
      return confine({ ...command, env: { ...storeEnv, ...command.env } }, rules);
    },
  };
}
